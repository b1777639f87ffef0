// Every function that the mock exports, and what the interceptor needs to know of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>

namespace mock {

enum class Library : uint8_t { cuda, cudart, cusparse, cublas, nvml, opencl };

// scripts/generate/mock/traits.ts says what these mean.
enum Trait : uint8_t { kWaits = 1, kContextFree = 2, kUnrecorded = 4, kKeepsLog = 8 };

enum class Id : uint16_t {
#define FUNCTION(library, name, traits) name,
#include "../generated/functions.inc"
#undef FUNCTION
  kCount
};

struct Function {
  const char* name;
  Library library;
  unsigned traits;

  [[nodiscard]] bool Is(Trait trait) const { return (traits & trait) != 0; }
};

const Function& FunctionOf(Id id);
// Null for an unknown name.
const Function* FunctionNamed(const std::string& name);
const char* NameOf(Library library);

struct StatusStrings {
  int code;
  const char* name;
  // Null where the real library has no text.
  const char* text;
};

// Null for an unknown status.
const StatusStrings* StringsOf(Library library, int code);
const char* StatusName(Library library, int code, const char* if_unknown);
const char* StatusText(Library library, int code, const char* if_unknown);

}  // namespace mock
