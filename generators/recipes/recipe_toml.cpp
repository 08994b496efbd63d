// Reads a recipe from TOML and validates it.
#include <fmt/format.h>
#include <toml++/toml.h>

#include "core/text.h"
#include "generators/recipes/recipe.h"

namespace levelproof::stages {
namespace {

constexpr int max_chunk_cells = 256;
constexpr int max_details = 6;
constexpr std::size_t max_steps = 200;

[[noreturn]] void refuse(const toml::node& node, const std::string& cause) {
  throw InputError(fmt::format("line {}: {}", node.source().begin.line, cause));
}

void require_known(const toml::table& table, const std::vector<std::string>& keys, std::string_view owner) {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    refuse(value,
           fmt::format("{} has no key '{}'; did you mean '{}'?", owner, key.str(), nearest_word(key.str(), keys)));
  }
}

std::string text_of(const toml::node& node, std::string_view key) {
  if (node.is_string()) return node.value_or(std::string());
  if (node.is_boolean()) return node.value_or(false) ? "on" : "off";
  if (!node.is_number()) refuse(node, fmt::format("{} must be a number, text in quotes, true or false", key));
  return fmt::format("{}", node.value_or(0.0));
}

// The table's value for the parameter, or else its default.
StageSettings read_parameter(const toml::table& table, const StageParameter& parameter) {
  const toml::node* node = table.get(parameter.name);
  StageSettings settings;
  const std::string value = node != nullptr ? text_of(*node, parameter.name) : parameter.usual;
  try {
    set_parameter(settings, parameter, parameter.name, value);
  } catch (const InputError& error) {
    refuse(node != nullptr ? *node : table, error.what());
  }
  return settings;
}

double read_number(const toml::table& table, const StageParameter& parameter) {
  return read_parameter(table, parameter).number(parameter.name);
}

StageKind stage_called(const toml::table& table, const std::vector<StageKind>& stages) {
  if (!table["use"].is_string()) refuse(table, "a stage needs its name, as in use = \"automaton\"");
  const std::string name = table["use"].value_or(std::string());
  std::vector<std::string> names;
  for (const StageKind& stage : stages) {
    if (stage.name == name) return stage;
    names.push_back(stage.name);
  }
  refuse(*table.get("use"), fmt::format("unknown stage '{}'; did you mean '{}'? `generate --list` shows all", name,
                                        nearest_word(name, names)));
}

RecipeStep read_step(const toml::table& table, const std::vector<StageKind>& stages, const Recipe& recipe) {
  RecipeStep step{stage_called(table, stages), ""};
  std::vector<std::string> keys{"use", "on"};
  for (StageParameter& parameter : step.stage.parameters) {
    keys.push_back(parameter.name);
    parameter.usual = read_parameter(table, parameter).text(parameter.name);
  }
  require_known(table, keys, step.stage.name);
  step.is_on = read_parameter(table, choice_parameter("on", {"on", "off"}, "")).is("on", "on");
  const auto earlier =
      std::ranges::count_if(recipe.steps, [&](const RecipeStep& other) { return other.stage.name == step.stage.name; });
  step.label = earlier == 0 ? step.stage.name : fmt::format("{}_{}", step.stage.name, earlier + 1);
  if (recipe.chunk_cells > 0 && step.stage.scope == Scope::Whole)
    refuse(table, fmt::format("{} needs the whole level, so a recipe with [chunks] cannot have it", step.stage.name));
  return step;
}

void read_chunks(const toml::node& node, Recipe& recipe) {
  const toml::table* table = node.as_table();
  if (table == nullptr) refuse(node, "chunks must be a table: [chunks]");
  require_known(*table, {"cells", "details"}, "[chunks]");
  recipe.chunk_cells = static_cast<int>(read_number(*table, count_parameter("cells", 32, 4, max_chunk_cells, "")));
  recipe.details =
      static_cast<int>(read_number(*table, count_parameter("details", recipe.details, 1, max_details, "")));
  if (const int stride = 1 << (recipe.details - 1); recipe.chunk_cells % stride != 0)
    refuse(node, fmt::format("with {} details, a chunk's cells must be a multiple of {}", recipe.details, stride));
}

toml::table parsed(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
}

}  // namespace

std::map<std::string, std::string_view> built_in_recipes() {
  return {
#include "built_in_recipes.inc"
  };
}

Recipe read_recipe(std::string_view text, const std::filesystem::path& folder) {
  const toml::table root = parsed(text);
  if (root.contains("format") && root["format"].value_or(0) != recipe_format)
    refuse(*root.get("format"), fmt::format("format must be {}; a higher one needs a newer levelproof", recipe_format));
  require_known(root, {"format", "summary", "size", "cell", "chunks", "stage"}, "a recipe");
  Recipe recipe{.summary = root["summary"].value_or(std::string()), .folder = folder};
  recipe.size = read_number(root, number_parameter("size", recipe.size, min_level_m, max_level_m, ""));
  recipe.cell_size = read_number(root, number_parameter("cell", recipe.cell_size, min_cell_m, max_cell_m, ""));
  if (root.contains("chunks")) read_chunks(*root.get("chunks"), recipe);

  const toml::array* list = root["stage"].as_array();
  if (list == nullptr || !list->is_array_of_tables()) throw InputError("it has no stages; each begins with [[stage]]");
  if (list->size() > max_steps) throw InputError(fmt::format("it has more than {} stages", max_steps));
  const std::vector<StageKind> stages = built_in_stages();
  for (const toml::node& node : *list) recipe.steps.push_back(read_step(*node.as_table(), stages, recipe));
  return recipe;
}

}  // namespace levelproof::stages
