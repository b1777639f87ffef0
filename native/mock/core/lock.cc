#include "lock.h"

#include <mutex>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace mock {
namespace {

// How often this thread holds the lock. A recursive mutex knows its owner by an id that a fork changes.
thread_local int depth = 0;

void Acquire();
void Release();

std::mutex& TheMutex() {
  // Never freed, because clients release handles from their own exit handlers.
  static std::mutex* const mutex = [] {
#ifndef _WIN32
    // A child must not inherit the lock from a thread that it does not have.
    pthread_atfork(Acquire, Release, Release);
#endif
    return new std::mutex;
  }();
  return *mutex;
}

void Acquire() {
  if (depth++ == 0) TheMutex().lock();
}

void Release() {
  if (--depth == 0) TheMutex().unlock();
}

}  // namespace

Lock::Lock() { Acquire(); }
Lock::~Lock() { Release(); }
Unlock::Unlock() { Release(); }
Unlock::~Unlock() { Acquire(); }

}  // namespace mock
