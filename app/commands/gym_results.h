// Reads what a controller did in the gym, from JSON or CSV, for the `fit` command.
#pragma once

#include <filesystem>

#include "generators/gym/fitting.h"

namespace levelproof {

struct GymResults {
  std::string controller{};
  gym::LaneResults lanes{};
  std::map<std::string, std::string> measured{};  // keys of the body, with their values as in TOML
};

// Throws InputError.
[[nodiscard]] GymResults read_gym_results(const std::filesystem::path& file);

}  // namespace levelproof
