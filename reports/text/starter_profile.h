// Writes the commented profile that the `init` command gives a new project.
#pragma once

#include "level/profile.h"

namespace levelproof {

struct NameGuess {
  std::string pattern;
  std::string role;
  int nodes = 0;
  bool is_needed = false;  // the level's spawn, goal or lock rests on it
};

struct StarterInputs {
  const Level* level = nullptr;
  Body player{};
  std::string engine{};
  std::string engine_reason{};
  std::optional<double> scale{};
  std::optional<UpAxis> up_axis{};
  std::vector<std::string> frame_reasons{};
  std::vector<NameGuess> names{};
};

[[nodiscard]] std::string starter_profile(const StarterInputs& facts);

}  // namespace levelproof
