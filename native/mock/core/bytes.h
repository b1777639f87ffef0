#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace mock {

// The contents of device memory. Only what was written from the host takes host memory: zeros are gaps, a fill is its
// pattern, and a copy shares its source. So a small CI machine can play a large GPU. Callers check the bounds.
class Bytes {
 public:
  explicit Bytes(uint64_t size) : size_(size) {}

  static Bytes Of(const void* host, uint64_t size);
  static Bytes Repeating(const void* pattern, uint64_t width, uint64_t size);

  [[nodiscard]] uint64_t Size() const { return size_; }
  [[nodiscard]] Bytes Slice(uint64_t offset, uint64_t size) const;
  void Assign(uint64_t offset, const Bytes& from);
  void CopyTo(void* host) const;

 private:
  // `size` bytes of `data`, which repeats for as long as need be, from its byte `start`.
  struct Extent {
    [[nodiscard]] Extent Part(uint64_t offset, uint64_t length) const;

    std::shared_ptr<const std::vector<char>> data;
    uint64_t start;
    uint64_t size;
  };

  void SplitAt(uint64_t offset);

  uint64_t size_;
  std::map<uint64_t, Extent> extents_;
};

}  // namespace mock
