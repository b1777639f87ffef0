// The library's C interface: one line of the generated table for each symbol.
#include "core/entry_points.h"
#include "core/lock.h"
#include "core/simulator.h"

namespace mock::exported {
namespace {

// Shared by most symbols, so that each costs the compiler a jump.
int Refuse(Id id, const char* symbol) {
  return Simulate(Call(id, symbol), [] { Unsimulated(); });
}

// For a function that has no way to fail, and so takes no fault.
template <class Result, class Lambda>
Result Locked(Lambda lambda) {
  const Lock lock;
  return lambda();
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): these define functions.

// On every system that Node runs on the caller removes the arguments, so one that is not read need not be declared.
#define UNSIMULATED(symbol, name) \
  GPU_MOCK_API int symbol() { return Refuse(Id::name, #symbol); }

#define UNSIMULATED_POINTER(symbol, name) \
  GPU_MOCK_API void* symbol() {           \
    Refuse(Id::name, #symbol);            \
    return nullptr;                       \
  }

#define SIMULATED(symbol, parameters, call, body) \
  GPU_MOCK_API int symbol parameters {            \
    return Simulate(call, [&] { body; });         \
  }

#define WITH_ERRCODE(symbol, parameters, call, body, errcode) \
  GPU_MOCK_API void* symbol parameters {                      \
    void* result = nullptr;                                   \
    Offer(errcode, Simulate(call, [&] { result = body; }));   \
    return result;                                            \
  }

#define INFALLIBLE(symbol, parameters, result, body) \
  GPU_MOCK_API result symbol parameters {            \
    return Locked<result>([&] { return body; });     \
  }

// NOLINTEND(bugprone-macro-parentheses)

#include "generated/exports.inc"

}  // namespace mock::exported

namespace mock {

const std::vector<EntryPoint>& EntryPoints() {
#define ENTRY_POINT(name, since, symbol) {#name, since, reinterpret_cast<void*>(&exported::symbol)},
  static const EntryPoint table[] = {
#include "generated/entry_points.inc"
  };
  static const auto* const list = new std::vector<EntryPoint>(std::begin(table), std::end(table));
  return *list;
}

}  // namespace mock
