#pragma once

#include <optional>
#include <string>
#include <vector>

namespace levelproof {

struct EvolveOptions {
  std::optional<std::string> seed;
  std::vector<std::string> without;
  int port = 0;
  bool is_automatic = false;
  std::vector<std::string> mix;
  int generations = 20;
  bool is_random = false;
};

}  // namespace levelproof
