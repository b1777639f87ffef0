#include "objects.h"

#include <algorithm>
#include <iterator>

namespace mock {

Objects& TheObjects() {
  static auto* const objects = new Objects;
  return *objects;
}

Handle Objects::Add(std::shared_ptr<Object> object, const char* kind, uint64_t alignment) {
  alignment = std::max(alignment, kAlignment);
  const uint64_t address = (next_ + alignment - 1) / alignment * alignment;
  next_ = address + object->bytes + kAlignment;
  AddAt(HandleAt(address), std::move(object), kind);
  return HandleAt(address);
}

void Objects::AddAt(const void* address, std::shared_ptr<Object> object, const char* kind) {
  object->origin = &CurrentCall().Outermost().function;
  object->serial = made_++;
  object->kind = kind;
  // New handles ascend, so the hint is nearly always right.
  live_.insert_or_assign(live_.end(), AddressOf(address), std::move(object));
}

Object* Objects::Find(const void* handle) const {
  const auto found = live_.find(AddressOf(handle));
  return found == live_.end() ? nullptr : found->second.get();
}

std::pair<Object*, uint64_t> Objects::FindAround(uint64_t address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return {};
  const auto& [start, object] = *std::prev(after);
  return {address - start < object->bytes ? object.get() : nullptr, address - start};
}

bool Objects::Overlaps(uint64_t address, uint64_t size) const {
  const auto next = live_.lower_bound(address);
  return FindAround(address).first != nullptr || (next != live_.end() && next->first - address < size);
}

void Objects::Release(const void* handle) {
  const auto found = live_.find(AddressOf(handle));
  if (found != live_.end() && --found->second->references == 0) live_.erase(found);
}

void Objects::RemoveIf(const std::function<bool(const Object&)>& doomed) {
  for (auto entry = live_.begin(); entry != live_.end();) {
    entry = doomed(*entry->second) ? live_.erase(entry) : std::next(entry);
  }
}

void Objects::AbandonAll() {
  for (const auto& [address, object] : live_) object->Abandon();
  live_.clear();
}

}  // namespace mock
