// Runs a recipe.
#include "generators/recipes/recipe.h"

#include <fmt/core.h>

#include "core/parallel.h"
#include "core/text.h"
#include "level/rooms/build_graph.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof::stages {
namespace {

constexpr int least_cells_across = 4;
constexpr int most_cells_across = 1024;

bool is_on(const RecipeStep& step, const Rules& rules) {
  const std::optional<int> word = rules.choice(step.label, {"off", "on", "false", "true"});
  return word ? *word % 2 == 1 : step.is_on;
}

// A file that the recipe names lies beside it, and one that a rule names is found from the working folder.
Dials dials_of(const RecipeStep& step, const Recipe& recipe, const Rules& rules) {
  Dials dials;
  for (const Knob& knob : step.stage.knobs) {
    const std::string name = step.label + '.' + knob.name;
    const bool is_beside = knob.kind == Knob::Kind::File && !knob.usual.empty();
    const std::string usual = is_beside ? (recipe.folder / knob.usual).string() : knob.usual;
    set_dial(dials, knob, name, rules.values().contains(name) ? rules.values().at(name) : usual);
  }
  return dials;
}

Draft blank_draft(const Recipe& recipe, const Order& order) {
  Draft draft{.seed = order.seed, .body = order.body, .details = recipe.details};
  draft.cell_size = order.rules.number("cell", least_cell_m, most_cell_m).value_or(recipe.cell_size);
  draft.chunk_size = recipe.chunk_cells * draft.cell_size;
  const double size = order.rules.number("size", least_level_m, most_level_m).value_or(recipe.size);
  draft.columns = draft.rows = order.chunk ? recipe.chunk_cells : static_cast<int>(std::lround(size / draft.cell_size));
  if (draft.columns < least_cells_across || draft.columns > most_cells_across) {
    throw InputError(fmt::format("a size of {} m is {} cells of {} m, but it must be from {} to {}", size,
                                 draft.columns, draft.cell_size, least_cells_across, most_cells_across));
  }
  if (order.chunk) {
    if (order.chunk->detail < 0 || order.chunk->detail >= recipe.details)
      throw InputError(fmt::format("its chunks have the details 0 to {}", recipe.details - 1));
    draft.detail = order.chunk->detail;
    draft.corner = ChunkSupply{draft.chunk_size}.corner_of(*order.chunk);
  }
  draft.reset_cells();
  return draft;
}

Scene scene_of(Draft draft) {
  const auto has_mesh = [](const SceneNode& node) { return !node.parts.empty(); };
  if (std::ranges::none_of(draft.scene.nodes, has_mesh)) {
    throw InputError(
        "no stage builds anything; end with `ground`, `rock_walls`, `room_walls`, `buildings`, `kit` or `slabs`");
  }
  if (!draft.rooms.rooms.empty()) {
    complete(draft.rooms);
    draft.scene.room_graph = room_graph_text(draft.rooms);
  }
  draft.scene.lore = lore_text(draft.lore);
  return std::move(draft.scene);
}

std::shared_ptr<const ChunkSupply> supply_of(const Recipe& recipe, const Order& order, double chunk_size) {
  const auto make = [recipe, order](std::span<const ChunkKey> keys, int threads) {
    std::vector<Level> chunks(keys.size());
    parallel_for(static_cast<int>(keys.size()), threads, [&](int i) {
      Order own = order;
      own.chunk = keys[i];
      chunks[i] = assemble_level(scene_of(draft_of(recipe, own)), {});
    });
    return chunks;
  };
  return std::make_shared<const ChunkSupply>(ChunkSupply{.size = chunk_size, .details = recipe.details, .make = make});
}

std::vector<RuleSpec> rules_of(const Recipe& recipe) {
  std::vector<RuleSpec> rules{{"size", format_number(recipe.size), "metres each way"},
                              {"cell", format_number(recipe.cell_size), "metres across a cell"}};
  // A chain of platforms has no cells.
  if (recipe.steps.front().stage.name == "platforms") rules.clear();
  for (const RecipeStep& step : recipe.steps) {
    rules.push_back({step.label, step.is_on ? "on" : "off", step.stage.meaning});
    for (const Knob& knob : step.stage.knobs)
      rules.push_back({step.label + '.' + knob.name, knob.usual.empty() ? "none" : knob.usual, knob.meaning});
  }
  return rules;
}

}  // namespace

void set_dial(Dials& dials, const Knob& knob, const std::string& name, const std::string& value) {
  const Rules one(std::map<std::string, std::string>{{name, value}});
  std::string& text = dials.texts[knob.name] = value;
  if (knob.kind == Knob::Kind::Number) dials.numbers[knob.name] = *one.number(name, knob.least, knob.most);
  if (knob.kind == Knob::Kind::Count)
    dials.numbers[knob.name] = *one.count(name, static_cast<int>(knob.least), static_cast<int>(knob.most));
  if (knob.kind == Knob::Kind::Choice) text = knob.words[*one.choice(name, knob.words)];
}

Draft draft_of(const Recipe& recipe, const Order& order) {
  Draft draft = blank_draft(recipe, order);
  for (const RecipeStep& step : recipe.steps) {
    const Dials dials = dials_of(step, recipe, order.rules);
    if (!is_on(step, order.rules) || (order.chunk && step.stage.scope == Scope::Start)) continue;
    Random random = Random::from_text(order.seed, step.label);
    naming_source(step.label, [&] { step.stage.run(draft, dials, random); });
  }
  return draft;
}

Generator recipe_generator(const std::string& kind, std::string_view text, const std::filesystem::path& folder) {
  const Recipe recipe = naming_source(kind, [&] { return read_recipe(text, folder); });
  const auto run = [recipe](const Order& order) {
    Draft draft = draft_of(recipe, order);
    if (recipe.chunk_cells > 0 && !order.chunk) draft.scene.chunks = supply_of(recipe, order, draft.chunk_size);
    return Generated{scene_of(std::move(draft))};
  };
  return {kind,
          recipe.summary,
          rules_of(recipe),
          {},
          run,
          std::ranges::any_of(recipe.steps, [](const RecipeStep& step) { return step.stage.suits_body; }),
          recipe.chunk_cells > 0,
          std::string(text)};
}

}  // namespace levelproof::stages
