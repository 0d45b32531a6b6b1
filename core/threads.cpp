#include "core/threads.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "core/fail.h"

namespace isolume {

void set_threads(int count) {
  if (count < 0 || count > 1024) fail("the thread count must be from 0 (all cores) to 1024, not {}", count);
  static std::mutex mutex;
  static std::unique_ptr<tbb::global_control> limit;
  const std::lock_guard lock(mutex);
  limit.reset();
  if (count > 0)
    limit = std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism, count);
}

int threads() {
  const size_t limit = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(static_cast<int>(limit), tbb::info::default_concurrency());
}

void parallel_pieces(int count, int grain, const std::function<void(int, int)>& body) {
  if (count <= grain) return body(0, count);
  tbb::task_group_context context(tbb::task_group_context::isolated, tbb::task_group_context::fp_settings);
  // Isolation keeps a waiting thread from taking up unrelated work while its caller holds a lock.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(
        0, (count + grain - 1) / grain,
        [&](int piece) { body(piece * grain, std::min(count, (piece + 1) * grain)); }, context);
  });
}

}  // namespace isolume
