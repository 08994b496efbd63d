// The dungeon generator builds polygonal chambers on several storeys, joined by tunnels and stairs.
#include "generators/dungeon/plan.h"

namespace levelproof {
namespace {

using namespace dungeon;

constexpr int max_rooms = 2000;
constexpr int max_storeys = 50;
// By chance, a small layout can run out of space or have too few tunnels to lock.
constexpr int max_attempts = 20;

constexpr std::array stages{lay_out, shape_chambers, raise_columns, place_progression, furnish};

Settings settings_of(const GeneratorRequest& request) {
  const Rules& rules = request.rules;
  Settings settings;
  settings.rooms = rules.count("rooms", 2, max_rooms).value_or(settings.rooms);
  settings.storeys = rules.count("storeys", 1, std::min(settings.rooms, max_storeys)).value_or(settings.storeys);
  settings.cycles = rules.count("cycles", 0, std::max(0, (settings.rooms - 2 * settings.storeys + 1) / 2));
  settings.locks = rules.count("locks", 0, settings.rooms - 1);
  settings.column_density = rules.share("column_density").value_or(settings.column_density);
  const std::vector<Style> known = styles();
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const Style& style : known) names.push_back(style.name);
  const int by_seed = Random::from_text(request.seed, "style").below(static_cast<int>(known.size()));
  settings.style = known[rules.choice("style", names).value_or(by_seed)];
  return settings;
}

Plan make_plan(const Settings& settings, Random& random) {
  for (int attempt = 1;; ++attempt) {
    Plan plan{settings};
    try {
      // Each stage has its own random stream, so a rule that affects one stage does not change the others.
      for (const auto stage : stages) {
        Random own(random.next());
        stage(plan, own);
      }
      return plan;
    } catch (const InputError&) {
      if (attempt == max_attempts) throw;
    }
  }
}

Generated generate_dungeon(const GeneratorRequest& request) {
  Random random = Random::from_text(request.seed, "dungeon");
  Plan plan = make_plan(settings_of(request), random);
  Generated made;
  if (!request.fault.empty()) made.fault = plant_fault(plan, request.fault, random);
  made.scene = scene_of(plan);
  return made;
}

}  // namespace

Generator dungeon_generator() {
  return {"dungeon",
          "polygonal chambers on several storeys, with tunnels, stairs, columns, doors and keys",
          {{"rooms", "20", "chambers, from 2 to 2000; tunnels and stairs come on top"},
           {"storeys", "2", "each lies 7 m below the last"},
           {"cycles", "1 for every 7 rooms", "tunnels that close a loop"},
           {"locks", "3", "doors, each with its key"},
           {"column_density", "0.5", "from 0 for none to 1"},
           {"style", "by the seed", "crypt, tomb or temple"}},
          fault_specs(),
          generate_dungeon};
}

}  // namespace levelproof
