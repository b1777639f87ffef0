// State that lasts until the mock is reset. Each API declares its own, and uses it only under the lock.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>

namespace mock {

// Grows with each reset.
inline std::atomic<uint64_t>& Generation() {
  static std::atomic<uint64_t> generation{0};
  return generation;
}

template <class State>
State& StateOf() {
  // Never freed, because clients release handles from their own exit handlers.
  static auto* const state = new State();
  static uint64_t made_in = Generation();
  if (made_in != Generation()) {
    *state = State();
    made_in = Generation();
  }
  return *state;
}

// The system reuses thread ids, and a new thread must not inherit an old one's state.
inline uint64_t ThreadNumber() {
  static std::atomic<uint64_t> threads{0};
  thread_local const uint64_t number = threads++;
  return number;
}

template <class State>
State& ThreadStateOf() {
  return StateOf<std::map<uint64_t, State>>()[ThreadNumber()];
}

}  // namespace mock
