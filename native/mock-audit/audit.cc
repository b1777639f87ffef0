// An audit library for glibc's loader (LD_AUDIT), which answers each search for a GPU library with the mock. Unlike
// LD_LIBRARY_PATH it beats a program's own run path, and needs no folder of links. It is loaded into every process of
// a test, so it uses nothing of C++'s library.
#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>

#ifdef __GLIBC__

namespace {

constexpr const char* kFiles[] = {
#include "../mock/generated/files.inc"
};

char mock_path[PATH_MAX];

}  // namespace

#pragma GCC visibility push(default)

extern "C" unsigned la_version(unsigned) {
  Dl_info self;
  const char* slash = dladdr(mock_path, &self) != 0 ? std::strrchr(self.dli_fname, '/') : nullptr;
  if (slash == nullptr) return 0;
  const int folder_length = static_cast<int>(slash - self.dli_fname);
  std::snprintf(mock_path, sizeof mock_path, "%.*s/gpu_errors_mock.so", folder_length, self.dli_fname);
  // The first version of the interface has all that this needs, and every glibc takes it.
  return 1;
}

extern "C" char* la_objsearch(const char* path, uintptr_t* /*cookie*/, unsigned stage) {
  // The name that was asked for has to stay, because the loader finds symbol versions by it.
  const char* slash = stage != LA_SER_ORIG ? std::strrchr(path, '/') : nullptr;
  for (const char* file : kFiles) {
    if (slash != nullptr && std::strcmp(slash + 1, file) == 0) return mock_path;
  }
  return const_cast<char*>(path);
}

#pragma GCC visibility pop

#endif
