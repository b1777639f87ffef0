// Binds N-API to the program that loads the addon, whatever its name. An import library would name node.exe, and fail
// in Electron and in a single executable. MSVC builds get the same from node-gyp's delay-load hook, which zig cannot
// link. scripts/prebuilds/zig.ts writes node_api_names.inc, with one NODE_IMPORT(name) for each function.
#include <windows.h>

// The compiler calls a function either through the pointer __imp_name, or directly.
#define NODE_IMPORT(name)         \
  extern "C" {                    \
  FARPROC __imp_##name = nullptr; \
  }                               \
  asm(".text\n.globl " #name "\n" #name ":\n  jmp *__imp_" #name "(%rip)");
#include "node_api_names.inc"
#undef NODE_IMPORT

namespace {

// The priority puts it before every other initialiser of the addon.
__attribute__((constructor(101))) void BindNodeApi() {
  HMODULE host = GetModuleHandleW(nullptr);
  // A program that embeds Node keeps it in a library.
  if (GetProcAddress(host, "napi_get_version") == nullptr) host = GetModuleHandleW(L"libnode.dll");
#define NODE_IMPORT(name) __imp_##name = GetProcAddress(host, #name);
#include "node_api_names.inc"
#undef NODE_IMPORT
}

}  // namespace
