#include "bindings/cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace isolume::cli {

ProgressBar::ProgressBar(size_t total) : total_(total), shown_(total > 1 && ::isatty(STDERR_FILENO) != 0) {
  draw();
}

void ProgressBar::advance() {
  ++done_;
  seconds_ += watch_.lap() / 1000;
  draw();
}

void ProgressBar::erase() const {
  if (shown_) fmt::print(stderr, "\r\x1b[K");
}

void ProgressBar::draw() const {
  if (!shown_) return;
  constexpr size_t kWidth = 30;
  erase();
  fmt::print(stderr, "[{:<{}}] {}/{}", std::string(kWidth * done_ / total_, '#'), kWidth, done_, total_);
  if (done_ == 0) return;
  const double rate = static_cast<double>(done_) / seconds_;
  const long left = std::lround(static_cast<double>(total_ - done_) / rate);
  fmt::print(stderr, ", {:.1f} frames/s, {}:{:02} left", rate, left / 60, left % 60);
}

}  // namespace isolume::cli
