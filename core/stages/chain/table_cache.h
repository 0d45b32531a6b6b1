#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/graph/image.h"

namespace isolume {

// The table that `make` gives, kept under `key` among the last few asked for. Replanning then costs nothing,
// and a GPU, which knows a table by its address, keeps its copy.
std::shared_ptr<const Table> cached_table(const std::string& key, const std::function<Table()>& make);

}  // namespace isolume
