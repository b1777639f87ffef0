// Buffers, copies and maps.
#include <list>

#include "../core/bytes.h"
#include "../core/host_block.h"
#include "context.h"

namespace mock::opencl {
namespace {

struct Mapping {
  char* start;
  size_t offset;
  size_t size;
  bool writable;
  // Absent where the buffer uses the client's memory.
  std::optional<HostBlock> block;
};

struct Buffer : Object, Member {
  Buffer(const Device& device, size_t size) : share(device, size, CL_MEM_OBJECT_ALLOCATION_FAILURE), contents(size) {
    bytes = size;
  }

  void Abandon() override {
    for (Mapping& mapping : mappings) {
      if (mapping.block) mapping.block->Abandon();
    }
  }

  DeviceShare share;
  Bytes contents;
  uint64_t flags = 0;
  char* host = nullptr;
  std::list<Mapping> mappings;
  // The last that was unmapped. Clients map one range again and again, and new pages cost more than the copy.
  std::optional<Mapping> spare;
};

bool AtMostOne(uint64_t bits) { return (bits & (bits - 1)) == 0; }

void CheckFlags(uint64_t flags, const void* host) {
  constexpr uint64_t kKnownFlags = 0x3BF;
  const uint64_t access = flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
  const uint64_t from_host = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
  Check((flags & ~kKnownFlags) == 0 && AtMostOne(access) && AtMostOne(from_host), CL_INVALID_VALUE);
  Check((from_host != 0) == (host != nullptr), CL_INVALID_HOST_PTR);
}

void CheckHostAccess(const Buffer& buffer, bool reads, bool writes) {
  const uint64_t forbidding =
      CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
  Check((buffer.flags & forbidding) == 0, CL_INVALID_OPERATION);
}

Buffer& RequireBuffer(Handle handle) { return Get<Buffer>(handle, CL_INVALID_MEM_OBJECT); }

Buffer& RequireRange(const Queue& queue, Handle handle, size_t offset, size_t size) {
  Buffer& buffer = RequireBuffer(handle);
  Check(buffer.context == queue.context, CL_INVALID_CONTEXT);
  Check(Fits(offset, size, buffer.bytes), CL_INVALID_VALUE);
  return buffer;
}

}  // namespace

bool IsBuffer(Handle handle) { return Find<Buffer>(handle) != nullptr; }

Handle clCreateBuffer(Handle owner, uint64_t flags, size_t size, void* host) {
  const Device& device = DeviceOf(RequireContext(owner));
  Check(size > 0 && size <= static_cast<uint64_t>(device.memory), CL_INVALID_BUFFER_SIZE);
  CheckFlags(flags, host);
  auto buffer = MakeIn<Buffer>(owner, device, size);
  buffer->flags = flags != 0 ? flags : CL_MEM_READ_WRITE;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) buffer->host = static_cast<char*>(host);
  if (host != nullptr) buffer->contents = Bytes::Of(host, size);
  return TheObjects().Add(buffer, "buffer");
}

void clGetMemObjectInfo(Handle handle, uint32_t param, size_t capacity, void* value, size_t* size) {
  const Buffer& buffer = RequireBuffer(handle);
  const Answer answer{capacity, value, size};
  if (param == CL_MEM_TYPE) return answer.Of(CL_MEM_OBJECT_BUFFER);
  if (param == CL_MEM_FLAGS) return answer.Of(buffer.flags);
  if (param == CL_MEM_SIZE) return answer.Of(static_cast<size_t>(buffer.bytes));
  if (param == CL_MEM_HOST_PTR) return answer.Of(buffer.host);
  if (param == CL_MEM_MAP_COUNT) return answer.Of(static_cast<uint32_t>(buffer.mappings.size()));
  if (param == CL_MEM_REFERENCE_COUNT) return answer.Of(buffer.references);
  if (param == CL_MEM_CONTEXT) return answer.Of(buffer.context);
  if (param == CL_MEM_ASSOCIATED_MEMOBJECT || param == CL_MEM_OFFSET) return answer.Of(size_t{0});
  Fail(CL_INVALID_VALUE);
}

void clRetainMemObject(Handle handle) { RequireBuffer(handle).references++; }

void clReleaseMemObject(Handle handle) { Release<Buffer>(handle, CL_INVALID_MEM_OBJECT); }

void clEnqueueWriteBuffer(Handle queue, Handle handle, uint32_t blocking, size_t offset, size_t size, const void* from,
                          uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_WRITE_BUFFER, wait_count, wait_list, event, blocking != 0}, [&](const Queue& on) {
    Buffer& buffer = RequireRange(on, handle, offset, size);
    Check(from != nullptr, CL_INVALID_VALUE);
    CheckHostAccess(buffer, false, true);
    buffer.contents.Assign(offset, Bytes::Of(from, size));
  });
}

void clEnqueueReadBuffer(Handle queue, Handle handle, uint32_t blocking, size_t offset, size_t size, void* to,
                         uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_READ_BUFFER, wait_count, wait_list, event, blocking != 0}, [&](const Queue& on) {
    const Buffer& buffer = RequireRange(on, handle, offset, size);
    Check(to != nullptr, CL_INVALID_VALUE);
    CheckHostAccess(buffer, true, false);
    buffer.contents.Slice(offset, size).CopyTo(to);
  });
}

void clEnqueueCopyBuffer(Handle queue, Handle from, Handle to, size_t from_offset, size_t to_offset, size_t size,
                         uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_COPY_BUFFER, wait_count, wait_list, event}, [&](const Queue& on) {
    const Buffer& source = RequireRange(on, from, from_offset, size);
    Buffer& target = RequireRange(on, to, to_offset, size);
    Check(from != to || from_offset >= to_offset + size || to_offset >= from_offset + size, CL_MEM_COPY_OVERLAP);
    target.contents.Assign(to_offset, source.contents.Slice(from_offset, size));
  });
}

void clEnqueueFillBuffer(Handle queue, Handle handle, const void* pattern, size_t width, size_t offset, size_t size,
                         uint32_t wait_count, const Handle* wait_list, Handle* event) {
  Enqueue({queue, CL_COMMAND_FILL_BUFFER, wait_count, wait_list, event}, [&](const Queue& on) {
    Buffer& buffer = RequireRange(on, handle, offset, size);
    Check(pattern != nullptr && width > 0 && width <= 128 && AtMostOne(width), CL_INVALID_VALUE);
    Check(offset % width == 0 && size % width == 0, CL_INVALID_VALUE);
    buffer.contents.Assign(offset, Bytes::Repeating(pattern, width, size));
  });
}

void* clEnqueueMapBuffer(Handle queue, Handle handle, uint32_t blocking, uint64_t flags, size_t offset, size_t size,
                         uint32_t wait_count, const Handle* wait_list, Handle* event) {
  void* start = nullptr;
  Enqueue({queue, CL_COMMAND_MAP_BUFFER, wait_count, wait_list, event, blocking != 0}, [&](const Queue& on) {
    Buffer& buffer = RequireRange(on, handle, offset, size);
    Check(size > 0 && flags <= CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE);
    CheckHostAccess(buffer, (flags & CL_MAP_READ) != 0, flags > CL_MAP_READ);
    Mapping mapping{nullptr, offset, size, flags != CL_MAP_READ, std::nullopt};
    if (buffer.spare && buffer.spare->size == size) mapping.block = std::exchange(buffer.spare->block, std::nullopt);
    if (buffer.host == nullptr && !mapping.block) mapping.block.emplace(size, CL_MAP_FAILURE);
    mapping.start = mapping.block ? mapping.block->Start() : buffer.host + offset;
    buffer.contents.Slice(offset, size).CopyTo(start = mapping.start);
    buffer.mappings.push_back(std::move(mapping));
  });
  return start;
}

void clEnqueueUnmapMemObject(Handle queue, Handle handle, void* start, uint32_t wait_count, const Handle* wait_list,
                             Handle* event) {
  Enqueue({queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, wait_list, event}, [&](const Queue& on) {
    Buffer& buffer = RequireRange(on, handle, 0, 0);
    auto mapping = buffer.mappings.begin();
    while (mapping != buffer.mappings.end() && mapping->start != start) ++mapping;
    Check(mapping != buffer.mappings.end(), CL_INVALID_VALUE);
    if (mapping->writable) buffer.contents.Assign(mapping->offset, Bytes::Of(start, mapping->size));
    buffer.spare = std::move(*mapping);
    buffer.mappings.erase(mapping);
  });
}

}  // namespace mock::opencl
