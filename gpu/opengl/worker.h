#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace isolume::gpu::opengl {

// A thread that runs tasks in the order they were given. Its destructor waits for those that are left.
class Worker {
 public:
  Worker() : thread_([this] { serve(); }) {}
  ~Worker() {
    post({});
    thread_.join();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  // Returns at once. The task must not throw.
  void post(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    posted_.notify_one();
  }

  // Waits for the task, and raises what it raised.
  void run(const std::function<void()>& task) {
    const auto shared = std::make_shared<std::packaged_task<void()>>([&task] { task(); });
    std::future<void> done = shared->get_future();
    post([shared] { (*shared)(); });
    done.get();
  }

 private:
  // An empty task ends it.
  void serve() {
    while (const std::function<void()> task = take()) task();
  }

  std::function<void()> take() {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [this] { return !tasks_.empty(); });
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  std::thread thread_;
};

}  // namespace isolume::gpu::opengl
