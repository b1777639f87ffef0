// One file stands in for two releases of the runtime, so it asks the loader which of them the program wanted.
#include <cstring>

#include "runtime.h"

#ifdef __linux__
#include <link.h>
#endif

namespace mock::cudart {
namespace {

constexpr int kVersion12 = 12090;
constexpr int kVersion13 = 13020;

#ifdef __linux__

int VersionOfFile(const char* path) {
  if (std::strstr(path, "libcudart.so.12") != nullptr) return kVersion12;
  return std::strstr(path, "libcudart.so.13") != nullptr ? kVersion13 : 0;
}

// By the name under which an object was opened, or by the names of those that it needs.
int VersionAskedBy(dl_phdr_info* object, size_t /*size*/, void* /*data*/) {
  const ElfW(Dyn)* entries = nullptr;
  for (int index = 0; index < object->dlpi_phnum; index++) {
    const auto& segment = object->dlpi_phdr[index];
    if (segment.p_type == PT_DYNAMIC) entries = reinterpret_cast<ElfW(Dyn)*>(object->dlpi_addr + segment.p_vaddr);
  }
  uintptr_t strings = 0;
  for (const auto* entry = entries; entry != nullptr && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
  }
  // Some loaders relocate that address, and some do not.
  if (strings < object->dlpi_addr) strings += object->dlpi_addr;
  int version = VersionOfFile(object->dlpi_name);
  for (const auto* entry = entries; version == 0 && entry != nullptr && entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED) version = VersionOfFile(reinterpret_cast<const char*>(strings + entry->d_un.d_val));
  }
  return version;
}

int VersionAskedFor() { return dl_iterate_phdr(VersionAskedBy, nullptr); }

#else

int VersionAskedFor() { return 0; }

#endif

}  // namespace

int RuntimeVersion() {
  const int asked = VersionAskedFor();
  if (asked != 0) return asked;
  return TheMachine().cuda_version < 13000 ? kVersion12 : kVersion13;
}

}  // namespace mock::cudart
