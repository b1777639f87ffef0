#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

#include "call.h"

namespace mock {

// Zeroed, page-aligned memory that a client dereferences. The system supplies a page only once it is written.
class HostBlock {
 public:
  HostBlock(uint64_t size, int if_full) {
    if (size <= kMaxBytes) block_.reset(std::calloc(size + kPageBytes, 1));
    Check(block_ != nullptr, if_full);
    start_ = static_cast<char*>(block_.get()) + (kPageBytes - AddressOf(block_.get()) % kPageBytes) % kPageBytes;
  }

  [[nodiscard]] char* Start() const { return start_; }

  // Keeps the memory for the life of the process, because a client may go on using it.
  void Abandon() { static_cast<void>(block_.release()); }  // NOLINT(bugprone-unused-return-value)

 private:
  static constexpr uint64_t kMaxBytes = uint64_t{1} << 36;
  static constexpr uint64_t kPageBytes = 4096;

  std::unique_ptr<void, void (*)(void*)> block_{nullptr, std::free};
  char* start_ = nullptr;
};

}  // namespace mock
