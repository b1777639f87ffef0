#pragma once

#include <gpu_errors.h>

#include <functional>
#include <string>

#include "../abi/function.h"
#include "dynamic_library.h"

namespace addon {

inline const DynamicLibrary& LibraryOf(const Napi::Value& handle) {
  return *handle.As<Napi::External<DynamicLibrary>>().Data();
}

// Calls the functions of one vendor library, and checks their statuses.
class Caller {
 public:
  // Every binding takes the library as its first argument.
  Caller(const char* id, const Napi::CallbackInfo& info) : env_(info.Env()), id_(id), library_(LibraryOf(info[0])) {}

  [[nodiscard]] Napi::Env Env() const { return env_; }

  template <class Signature, class... Args>
  [[nodiscard]] gpu_errors::Status Try(vendor::Function<Signature> function, Args... args) const {
    return {id_, Resolve(function)(args...), function.name};
  }

  template <class Signature, class... Args>
  void operator()(vendor::Function<Signature> function, Args... args) const {
    Check(Try(function, args...));
  }

  // For a function whose first parameter receives its result.
  template <class Result, class... Params, class... Args>
  [[nodiscard]] Result Get(vendor::Function<int(Result*, Params...)> function, Args... args) const {
    Result result{};
    (*this)(function, &result, args...);
    return result;
  }

  // For a function that returns a handle, and writes its status to its last parameter.
  template <class Signature, class... Args>
  [[nodiscard]] vendor::Handle Create(vendor::Function<Signature> function, Args... args) const {
    int code = 0;
    vendor::Handle handle = Resolve(function)(args..., &code);
    Check({id_, code, function.name});
    return handle;
  }

  // A call to be made later, which needs no JavaScript by then.
  template <class Signature, class Arg>
  [[nodiscard]] std::function<gpu_errors::Status()> Later(vendor::Function<Signature> function, Arg arg) const {
    return [id = id_, pointer = Resolve(function), name = function.name, arg] {
      return gpu_errors::Status(id, pointer(arg), name);
    };
  }

  void Check(const gpu_errors::Status& status) const {
    if (status.Failed()) status.Throw(env_);
  }

  // For a function that returns no status, or one that the caller judges itself.
  template <class Signature>
  [[nodiscard]] Signature* Resolve(vendor::Function<Signature> function) const {
    if (auto* found = library_.Find<Signature>(function.symbol)) return found;
    Napi::Error error = Napi::Error::New(env_, library_.Path() + " lacks the symbol " + function.symbol);
    error.Set("missingSymbol", function.symbol);
    throw Napi::Error(error);
  }

 private:
  Napi::Env env_;
  const char* id_;
  DynamicLibrary library_;
};

}  // namespace addon
