#include "core/stages/chain/table_cache.h"

#include <list>
#include <mutex>

namespace isolume {

std::shared_ptr<const Table> cached_table(const std::string& key, const std::function<Table()>& make) {
  constexpr size_t kKept = 16;
  static std::mutex mutex;
  static std::list<std::pair<std::string, std::shared_ptr<const Table>>> recent;
  const std::lock_guard lock(mutex);
  for (auto entry = recent.begin(); entry != recent.end(); ++entry) {
    if (entry->first != key) continue;
    recent.splice(recent.begin(), recent, entry);
    return entry->second;
  }
  recent.emplace_front(key, std::make_shared<const Table>(make()));
  if (recent.size() > kKept) recent.pop_back();
  return recent.front().second;
}

}  // namespace isolume
