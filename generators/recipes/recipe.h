// A generator that is a chain of stages, as a TOML file gives it.
#pragma once

#include "generators/generator.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {

inline constexpr int recipe_format = 1;

struct RecipeStep {
  StageKind stage;  // its parameters' usual values are the recipe's
  std::string label;
  bool is_on = true;
};

struct Recipe {
  std::string summary{};
  std::filesystem::path folder{};  // from which its files are named
  double size = 96;                // m each way
  double cell_size = 1;            // m
  int chunk_cells = 0;             // each way; 0 if the world has an end
  int details = 3;
  std::vector<RecipeStep> steps{};
};

// The text of each file in recipes/, by name.
[[nodiscard]] std::map<std::string, std::string_view> built_in_recipes();

// All throw InputError.
[[nodiscard]] Recipe read_recipe(std::string_view text, const std::filesystem::path& folder);
// `name` is what a message calls the setting.
void set_dial(StageSettings& settings, const StageParameter& parameter, const std::string& name,
              const std::string& value);
// What the stages leave, for a test to look at.
[[nodiscard]] Draft draft_of(const Recipe& recipe, const GeneratorRequest& request);
[[nodiscard]] Generator recipe_generator(const std::string& kind, std::string_view text,
                                         const std::filesystem::path& folder = {});

inline constexpr double least_cell_m = 0.5;
inline constexpr double most_cell_m = 16;
inline constexpr double least_level_m = 8;
inline constexpr double most_level_m = 2048;

}  // namespace levelproof::stages
