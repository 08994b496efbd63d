// A recipe is a generator that a TOML file defines as a list of stages. This module reads recipes and runs them.
#pragma once

#include "generators/generator.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {

inline constexpr int recipe_format = 1;

struct RecipeStep {
  StageKind stage;  // the defaults of its parameters are the values in the recipe
  std::string label;
  bool is_on = true;
};

struct Recipe {
  std::string summary{};
  std::filesystem::path folder{};  // the base of the recipe's relative paths
  double size = 96;                // m each way
  double cell_size = 1;            // m
  int chunk_cells = 0;             // along each side of a chunk; 0 if the world is finite
  int details = 3;
  std::vector<RecipeStep> steps{};
};

// The text of each file in recipes/, by name.
[[nodiscard]] std::map<std::string, std::string_view> built_in_recipes();

// All throw InputError.
[[nodiscard]] Recipe read_recipe(std::string_view text, const std::filesystem::path& folder);
// `name` is what a message calls the setting.
void set_parameter(StageSettings& settings, const StageParameter& parameter, const std::string& name,
                   const std::string& value);
// Runs the stages and returns the draft, which tests inspect.
[[nodiscard]] Draft draft_of(const Recipe& recipe, const GeneratorRequest& request);
[[nodiscard]] Generator recipe_generator(const std::string& kind, std::string_view text,
                                         const std::filesystem::path& folder = {});

inline constexpr double min_cell_m = 0.5;
inline constexpr double max_cell_m = 16;
inline constexpr double min_level_m = 8;
inline constexpr double max_level_m = 2048;

}  // namespace levelproof::stages
