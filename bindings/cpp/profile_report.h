// A profile as a table or as JSON.
#pragma once

#include "bindings/cpp/profile.h"

namespace isolume {

// With `before`, each row that both have also shows the earlier time and the change. A change within the two
// spreads is marked as noise.
std::string profile_table(const Profile& profile, const std::optional<Profile>& before = {});

std::string profile_json(const Profile& profile);
Profile parse_profile(std::string_view json);

}  // namespace isolume
