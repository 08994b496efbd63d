#include "tests/support/full_cast.h"

namespace levelproof::test {
namespace {

constexpr double player_pace = 0.8;
constexpr double spawn_spacing_m = 1.2;
constexpr double min_clearance_m = 0.4;
constexpr double bat_height_m = 1.5;

}  // namespace

Level with_full_cast(Level level) {
  for (Marker& marker : level.markers) {
    if (marker.body != player_body) marker = {.name = "item", .kind = MarkerKind::Item, .position = marker.position};
  }
  const Profile profile;
  Workspace workspace(level, profile, 1);
  const Population population(workspace);
  const NavGrid& nav_grid = population.player_nav_grid();
  std::vector<Marker> cast;
  auto node = nav_grid.nodes().begin();
  for (const auto& [body, count] : {std::pair{"serpent", 1}, {"bat", 8}, {"scorpion", 6}, {"mummy", 4}}) {
    for (int i = 0; i < count; ++i) {
      node = std::find_if(node, nav_grid.nodes().end(), [&](const NavNode& free) {
        return free.clearance >= min_clearance_m && std::ranges::none_of(cast, [&](const Marker& other) {
                 return horizontal_distance(other.position, free.feet) < spawn_spacing_m;
               });
      });
      if (node == nav_grid.nodes().end()) throw InputError(level.name + ": there is no room for the cast");
      const bool flies = profile.bodies.at(body).moves == Locomotion::Fly;
      cast.push_back(
          {"spawn_" + std::to_string(cast.size()), MarkerKind::Spawn, node->feet + up(flies ? bat_height_m : 0), body});
    }
  }
  level.markers.insert(level.markers.end(), cast.begin(), cast.end());
  return level;
}

FullCast::FullCast(const Population& population)
    : population_(population),
      runner_(population.player(), population.player_nav_grid(), population.rooms()),
      rig_(population.player().world, population.player().doors, {}, population.player().body) {
  if (!runner_.start_at(0)) throw InputError("the player cannot stand at its start");
  camera_ = rig_.start(runner_.state(), 0);
  for (const Species& species : population.species()) {
    std::vector<std::unique_ptr<Creature>> creatures;
    creatures.reserve(species.starts.size());
    for (const CreatureStart& start : species.starts)
      creatures.push_back(spawn_creature(species.environment, start.position, 0));
    squads_.emplace_back(kinds_.emplace_back(population.squad_context_of(species)), std::move(creatures));
  }
}

void FullCast::step() {
  const NavGrid& nav_grid = population_.player_nav_grid();
  if (runner_.has_arrived()) {
    const int node = random_.below(static_cast<int>(nav_grid.nodes().size()));
    if (nav_grid[node].part == nav_grid[0].part) runner_.head_for(node);
  }
  const BodyState& player = runner_.step(player_pace);
  camera_ = rig_.step(camera_, player);
  for (Squad& squad : squads_) {
    squad.chase(player, population_.player().body);
    squad.step();
  }
}

}  // namespace levelproof::test
