#include "core/io/exr_library.h"

#include <ImfThreading.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>

namespace isolume {
namespace {

struct {
  std::mutex mutex;
  int users = 0;
  bool ours = false;
} exr_pool;

}  // namespace

ExrThreads::ExrThreads() {
  const size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  const int threads = std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(allowed));
  const std::lock_guard lock(exr_pool.mutex);
  if (exr_pool.users == 0) {
    exr_pool.ours = threads > 1 && Imf::globalThreadCount() == 0;
    if (exr_pool.ours) Imf::setGlobalThreadCount(threads);
  }
  ++exr_pool.users;
}

ExrThreads::~ExrThreads() {
  const std::lock_guard lock(exr_pool.mutex);
  if (--exr_pool.users == 0 && exr_pool.ours) Imf::setGlobalThreadCount(0);
}

}  // namespace isolume
