// A progress bar on standard error, if that is a terminal.
#pragma once

#include <string>

#include "core/graph/backend.h"

namespace isolume::cli {

class ProgressBar {
 public:
  explicit ProgressBar(size_t total);
  ~ProgressBar() { erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void advance();
  void erase() const;  // before other text is printed; the next advance() draws it again

 private:
  void draw() const;

  size_t total_, done_ = 0;
  bool shown_;
  Stopwatch watch_;
  double seconds_ = 0;
};

}  // namespace isolume::cli
