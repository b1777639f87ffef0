#include "functions.h"

namespace mock {
namespace {

constexpr Function kFunctions[] = {
#define FUNCTION(library, name, traits) {#name, Library::library, traits},
#include "../generated/functions.inc"
#undef FUNCTION
};

#include "../generated/status_strings.inc"

struct LibraryFacts {
  const char* name;
  const StatusStrings* begin;
  const StatusStrings* end;
};

#define FACTS(library) \
  { #library, std::begin(library##_strings), std::end(library##_strings) }
constexpr LibraryFacts kLibraries[] = {FACTS(cuda),   FACTS(cudart), FACTS(cusparse),
                                       FACTS(cublas), FACTS(nvml),   FACTS(opencl)};

}  // namespace

const Function& FunctionOf(Id id) { return kFunctions[static_cast<size_t>(id)]; }

const Function* FunctionNamed(const std::string& name) {
  for (const Function& function : kFunctions) {
    if (name == function.name) return &function;
  }
  return nullptr;
}

const char* NameOf(Library library) { return kLibraries[static_cast<size_t>(library)].name; }

const StatusStrings* StringsOf(Library library, int code) {
  const LibraryFacts& facts = kLibraries[static_cast<size_t>(library)];
  for (const StatusStrings* row = facts.begin; row != facts.end; row++) {
    if (row->code == code) return row;
  }
  return nullptr;
}

const char* StatusName(Library library, int code, const char* if_unknown) {
  const StatusStrings* strings = StringsOf(library, code);
  return strings != nullptr ? strings->name : if_unknown;
}

const char* StatusText(Library library, int code, const char* if_unknown) {
  const StatusStrings* strings = StringsOf(library, code);
  return strings != nullptr && strings->text != nullptr ? strings->text : if_unknown;
}

}  // namespace mock
