// The one lock under which all of the mock runs.
#pragma once

namespace mock {

// Holds it for a scope. A thread may take it again.
class Lock {
 public:
  Lock();
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();
};

// Lets go, for a scope, of a lock that this thread holds once.
class Unlock {
 public:
  Unlock();
  Unlock(const Unlock&) = delete;
  Unlock& operator=(const Unlock&) = delete;
  ~Unlock();
};

}  // namespace mock
