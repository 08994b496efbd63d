// The city generator grows streets, buildings and props for two teams from a genome. This file reads its rules.
#include "generators/city/plan.h"
#include "generators/flags/factions.h"

namespace levelproof {
namespace {

constexpr int min_size_m = 100;
constexpr int max_size_m = 2000;
constexpr int max_relief_m = 40;
constexpr int max_spawns = 8;

Generated generate_city(const GeneratorRequest& request) {
  const city::Settings settings = city::settings_of(request.rules);
  Random random = Random::from_text(request.seed, "city");
  const auto given = request.rules.values().find("genome");
  const city::Genome genome = given == request.rules.values().end()
                                  ? city::Genome::drawn(settings.sections(), random)
                                  : city::Genome::from_text(settings.sections(), given->second);
  Scene scene = city::scene_of(city::plan_of(settings, genome));
  scene.lore = lore_text({.factions = factions_for(scene, request.seed)});
  return {std::move(scene)};
}

}  // namespace

city::Settings city::settings_of(const Rules& rules) {
  Settings settings;
  settings.size = rules.count("size", min_size_m, max_size_m).value_or(settings.size);
  settings.interiors = rules.share("interiors").value_or(settings.interiors);
  settings.relief = rules.count("relief", 0, max_relief_m).value_or(settings.relief);
  settings.is_mirrored = rules.choice("symmetry", {"none", "mirror"}) == 1;
  settings.spawns = rules.count("spawns", 1, max_spawns).value_or(settings.spawns);
  settings.buildings = rules.share("buildings");
  settings.props = rules.share("props");
  return settings;
}

Generator city_generator() {
  return {"city",
          "streets, buildings, parks and props for two teams, with spawns, goals and items",
          {{"size", "512", "metres each way, from 100 to 2000, in sections of 25"},
           {"interiors", "0", "the share of the buildings that can be entered, from 0 to 1"},
           {"relief", "0", "metres from the lowest ground to the highest, at most; up to 40"},
           {"symmetry", "none", "none, or mirror for the same city in the east as in the west"},
           {"spawns", "4", "of each team, from 1 to 8"},
           {"buildings", "by the genome", "the share of the lots that are built on, from 0 to 1"},
           {"props", "by the genome", "the share of the places for a prop that get one, from 0 to 1"},
           {"genome", "by the seed", "the genes, as a file from `evolve` records them"}},
          {},
          generate_city};
}

}  // namespace levelproof
