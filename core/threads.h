// The threads that the library works on.
#pragma once

#include <functional>

namespace isolume {

// Limits the threads of every later call; 0 means all the cores that the process may use.
void set_threads(int count);
int threads();

// Calls body(begin, end) for pieces of 0..count, `grain` long, on several threads if there are several
// pieces. The threads take the caller's floating-point modes.
void parallel_pieces(int count, int grain, const std::function<void(int begin, int end)>& body);

}  // namespace isolume
