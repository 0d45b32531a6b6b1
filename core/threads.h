// The threads that the library works on. They are ended before a fork(), and start again when needed. If
// another thread keeps them alive, the child computes on one thread.
#pragma once

#include <functional>

namespace isolume {

// Limits the threads of every later call; 0 means all the cores that the process may use.
void set_threads(int count);
int threads();

// Calls body(begin, end) for pieces of 0..count, `grain` long, on several threads if there are several
// pieces. The threads take the caller's floating-point modes.
void parallel_pieces(int count, int grain, const std::function<void(int begin, int end)>& body);

// While one lives, a fork() on another thread waits, so that no child starts with a lock that nobody will
// release. They nest. Keep code that may wait for the forking thread, such as a Python callback, outside.
class DelayForks {
 public:
  DelayForks();
  ~DelayForks();
  DelayForks(const DelayForks&) = delete;
  DelayForks& operator=(const DelayForks&) = delete;
};

}  // namespace isolume
