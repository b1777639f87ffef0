#include "bytes.h"

#include <algorithm>
#include <cstring>
#include <iterator>

namespace mock {
namespace {

// Written data is kept in pieces, so that one byte that survives an overwrite holds on to little else.
constexpr uint64_t kPieceBytes = 65536;

bool IsZero(const char* bytes, uint64_t size) {
  return size == 0 || (bytes[0] == 0 && std::memcmp(bytes, bytes + 1, size - 1) == 0);
}

// Writing zeros over zeros would make the system supply pages that nobody has touched.
void Clear(char* bytes, uint64_t size) {
  for (uint64_t at = 0; at < size; at += kPieceBytes) {
    const uint64_t length = std::min(kPieceBytes, size - at);
    if (!IsZero(bytes + at, length)) std::memset(bytes + at, 0, length);
  }
}

}  // namespace

Bytes::Extent Bytes::Extent::Part(uint64_t offset, uint64_t length) const {
  return {data, (start + offset) % data->size(), length};
}

Bytes Bytes::Of(const void* host, uint64_t size) {
  Bytes bytes(size);
  for (uint64_t at = 0; at < size; at += kPieceBytes) {
    const char* piece = static_cast<const char*>(host) + at;
    const uint64_t length = std::min(kPieceBytes, size - at);
    if (IsZero(piece, length)) continue;
    bytes.extents_[at] = {std::make_shared<std::vector<char>>(piece, piece + length), 0, length};
  }
  return bytes;
}

Bytes Bytes::Repeating(const void* pattern, uint64_t width, uint64_t size) {
  constexpr uint64_t kRepeats = 256;
  Bytes bytes(size);
  const auto* first = static_cast<const char*>(pattern);
  if (size == 0 || IsZero(first, width)) return bytes;
  auto data = std::make_shared<std::vector<char>>();
  for (uint64_t turn = 0; turn < kRepeats; turn++) data->insert(data->end(), first, first + width);
  bytes.extents_[0] = {data, 0, size};
  return bytes;
}

Bytes Bytes::Slice(uint64_t offset, uint64_t size) const {
  Bytes slice(size);
  auto entry = extents_.upper_bound(offset);
  if (entry != extents_.begin()) --entry;
  for (; entry != extents_.end() && entry->first < offset + size; ++entry) {
    const auto& [at, extent] = *entry;
    const uint64_t from = std::max(at, offset);
    const uint64_t to = std::min(at + extent.size, offset + size);
    if (from < to) slice.extents_[from - offset] = extent.Part(from - at, to - from);
  }
  return slice;
}

void Bytes::SplitAt(uint64_t offset) {
  const auto after = extents_.lower_bound(offset);
  if (after == extents_.begin()) return;
  auto& [at, extent] = *std::prev(after);
  const uint64_t head = offset - at;
  if (head >= extent.size) return;
  extents_[offset] = extent.Part(head, extent.size - head);
  extent.size = head;
}

void Bytes::Assign(uint64_t offset, const Bytes& from) {
  SplitAt(offset);
  SplitAt(offset + from.size_);
  extents_.erase(extents_.lower_bound(offset), extents_.lower_bound(offset + from.size_));
  for (const auto& [at, extent] : from.extents_) extents_[offset + at] = extent;
}

void Bytes::CopyTo(void* host) const {
  auto* to = static_cast<char*>(host);
  uint64_t done = 0;
  for (const auto& [at, extent] : extents_) {
    Clear(to + done, at - done);
    for (done = at; done < at + extent.size;) {
      const uint64_t start = (extent.start + done - at) % extent.data->size();
      const uint64_t length = std::min(extent.data->size() - start, at + extent.size - done);
      std::memcpy(to + done, extent.data->data() + start, length);
      done += length;
    }
  }
  Clear(to + done, size_ - done);
}

}  // namespace mock
