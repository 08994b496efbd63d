// What a profile says about reading levels.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "level/level.h"

namespace levelproof {

struct ImportRules {
  bool allow_absolute_paths = false;
  std::string map{};  // which level, of a file that holds several
  // Each of these can be left out, to see what is reached without it.
  bool pads = true;
  bool teleporters = true;
  bool movers = true;

  // Each value as JSON, by the path of its key, so that a report can hold the rules whole.
  std::map<std::vector<std::string>, std::string> given{};
};

}  // namespace levelproof
