#include "level/profile/engines.h"

namespace levelproof {

std::map<std::string, std::string_view> built_in_engines() {
  return {
#include "built_in_profiles.inc"
  };
}

std::string engine_names() {
  std::string names;
  for (const auto& entry : built_in_engines()) names.append(names.empty() ? "" : ", ").append(entry.first);
  return names;
}

}  // namespace levelproof
