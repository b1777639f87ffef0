// The headers in this folder declare the little of the vendors' C interfaces that the addon uses, so that no SDK
// is needed to build. test/abi.test.js checks each declaration against the real headers.
#pragma once

namespace vendor {

using Handle = void*;

// A C function: its type, its name in errors, and the symbol to look up where that carries a version.
template <class Signature>
struct Function {
  using Type = Signature;
  const char* name;
  const char* symbol = name;
};

}  // namespace vendor
