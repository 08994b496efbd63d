#include "tests/support/full_cast.h"

namespace levelproof::test {
namespace {

constexpr double player_pace = 0.8;
constexpr double spawn_spacing_m = 1.2;
constexpr double least_clearance_m = 0.4;
constexpr double bat_height_m = 1.5;

}  // namespace

Level with_full_cast(Level level) {
  for (Marker& marker : level.markers) {
    if (marker.body != player_body) marker = {.name = "item", .kind = MarkerKind::Item, .position = marker.position};
  }
  const Profile profile;
  Workspace workspace(level, profile, 1);
  const Stage stage(workspace);
  const Chart& chart = stage.player_chart();
  std::vector<Marker> cast;
  auto spot = chart.spots().begin();
  for (const auto& [body, count] : {std::pair{"serpent", 1}, {"bat", 8}, {"scorpion", 6}, {"mummy", 4}}) {
    for (int i = 0; i < count; ++i) {
      spot = std::find_if(spot, chart.spots().end(), [&](const Spot& free) {
        return free.clearance >= least_clearance_m && std::ranges::none_of(cast, [&](const Marker& other) {
                 return horizontal_distance(other.position, free.feet) < spawn_spacing_m;
               });
      });
      if (spot == chart.spots().end()) throw InputError(level.name + ": there is no room for the cast");
      const bool flies = profile.bodies.at(body).moves == Locomotion::Fly;
      cast.push_back(
          {"spawn_" + std::to_string(cast.size()), MarkerKind::Spawn, spot->feet + up(flies ? bat_height_m : 0), body});
    }
  }
  level.markers.insert(level.markers.end(), cast.begin(), cast.end());
  return level;
}

FullCast::FullCast(const Stage& stage)
    : stage_(stage),
      runner_(stage.player(), stage.player_chart(), stage.rooms()),
      rig_(stage.player().world, stage.player().doors, {}, stage.player().body) {
  if (!runner_.start_at(0)) throw InputError("the player cannot stand at its start");
  camera_ = rig_.start(runner_.state(), 0);
  for (const Species& species : stage.species()) {
    std::vector<std::unique_ptr<Creature>> creatures;
    creatures.reserve(species.starts.size());
    for (const Start& start : species.starts) creatures.push_back(spawn_creature(species.habitat, start.position, 0));
    troops_.emplace_back(kinds_.emplace_back(stage.kind_of(species)), std::move(creatures));
  }
}

void FullCast::step() {
  const Chart& chart = stage_.player_chart();
  if (runner_.has_arrived()) {
    const int spot = random_.below(static_cast<int>(chart.spots().size()));
    if (chart[spot].part == chart[0].part) runner_.head_for(spot);
  }
  const BodyState& player = runner_.step(player_pace);
  camera_ = rig_.step(camera_, player);
  for (Troop& troop : troops_) {
    troop.chase(player, stage_.player().body);
    troop.step();
  }
}

}  // namespace levelproof::test
