#include "scenarios/creatures/population.h"

#include <fmt/core.h>

#include "core/parallel.h"
#include "core/point_clusters.h"
#include "scenarios/reach/reach_check.h"

namespace levelproof {
namespace {

constexpr std::string_view usual_enemy = "mummy";
constexpr double troop_spacing_m = 6;
constexpr std::size_t largest_troop = 12;
// Creatures are placed at these shares of the way from the player's start to the far end of its ground.
constexpr std::array placing_shares{0.35, 0.8};
constexpr double placing_band = 0.15;
constexpr int placed_per_troop = 3;
constexpr std::size_t most_places_tried = 60;

Habitat habitat_of_player(Workspace& workspace) {
  const Setting setting = workspace.setting_of(workspace.locks().all_done());
  return {workspace.world(), setting.doors, setting.body};
}

}  // namespace

std::vector<std::vector<Start>> Species::troops() const {
  std::vector<Vec3> points;
  points.reserve(starts.size());
  for (const Start& start : starts) points.push_back(start.feet);
  std::vector<std::vector<Start>> troops;
  for (const std::vector<int>& chain : chains_of(points, troop_spacing_m)) {
    // Those on two sides of a wall do not go together.
    std::map<int, std::vector<std::vector<Start>>> by_part;
    for (const int index : chain) {
      const int spot = chart->track(-1, starts[index].feet);
      std::vector<std::vector<Start>>& same = by_part[spot < 0 ? -1 : (*chart)[spot].part];
      if (same.empty() || same.back().size() == largest_troop) same.emplace_back();
      same.back().push_back(starts[index]);
    }
    for (auto& [part, same] : by_part) std::ranges::move(same, std::back_inserter(troops));
  }
  return troops;
}

Species& Stage::species_called(const std::string& name, const Profile& profile) {
  if (const auto found = std::ranges::find(species_, name, &Species::name); found != species_.end()) return *found;
  const bool is_known = profile.bodies.contains(name);
  const std::string usual(usual_enemy);
  const Body body = is_known                         ? profile.bodies.at(name)
                    : profile.bodies.contains(usual) ? profile.bodies.at(usual)
                                                     : default_bodies(profile.player()).at(usual);
  return species_.emplace_back(Species{name, {player_.world, player_.doors, body}, !is_known});
}

void Stage::read_markers(const Level& level, const Profile& profile) {
  for (const Marker& marker : level.markers) {
    if (marker.body == player_body || (marker.kind != MarkerKind::Spawn && marker.kind != MarkerKind::Goal)) continue;
    Species& species = species_called(marker.body, profile);
    if (marker.kind == MarkerKind::Goal) {
      species.goals.push_back(&marker);
    } else if (const auto creature = spawn_creature(species.habitat, marker.position, 0)) {
      species.starts.push_back({marker.name, marker.position, creature->feet()});
    } else {
      species.blocked_spawns.push_back(&marker);
    }
  }
}

// On the player's ground, where there is most room.
void Stage::place(Species& species, int first_spot) const {
  const Chart& chart = *player_chart_;
  const Body& body = species.habitat.body;
  ChartField field(chart, ChartField::Style::Shortest);
  field.aim_at(first_spot);
  const std::vector<int>& spots = field.spots_within(infinity);
  const double spacing = 3 * outer_radius_of(body);
  for (const double share : placing_shares) {
    const auto at = [&](double part) { return spots.begin() + std::lround(part * static_cast<double>(spots.size())); };
    std::vector<int> band(at(share - placing_band), at(share + placing_band));
    std::ranges::stable_sort(band, std::greater(), [&](int spot) { return chart[spot].clearance; });
    const std::size_t first = species.starts.size();
    const std::size_t full = first + (body.moves == Locomotion::Slither ? 1 : placed_per_troop);
    std::size_t tries = 0;
    for (auto spot = band.begin(); spot != band.end() && species.starts.size() < full && tries < most_places_tried;
         ++spot) {
      const Vec3& floor = chart[*spot].feet;
      const auto apart = [&](const Start& other) { return horizontal_distance(other.feet, floor); };
      if (std::ranges::any_of(species.starts, [&](const Start& other) { return apart(other) < spacing; }) ||
          (species.starts.size() > first && apart(species.starts[first]) > troop_spacing_m / 2))
        continue;
      ++tries;
      const Vec3 position =
          floor + up(body.moves == Locomotion::Fly ? std::min(body.altitude, player_.body.height) : 0);
      const std::unique_ptr<Creature> creature = spawn_creature(species.habitat, position, 0);
      if (!creature || creature->shortfall() > 0) continue;
      species.starts.push_back(
          {fmt::format("placed {} {}", species.name, species.starts.size() + 1), position, creature->feet(), true});
    }
  }
}

Stage::Stage(Workspace& workspace) : player_(habitat_of_player(workspace)), rooms_(workspace.rooms()) {
  const Profile& profile = workspace.profile();
  read_markers(workspace.level(), profile);
  const auto has_spawn = [](const Species& s) { return !s.starts.empty() || !s.blocked_spawns.empty(); };
  if (std::ranges::none_of(species_, has_spawn)) {
    for (const auto& [name, body] : profile.bodies) {
      if (name != player_body) species_called(name, profile);
    }
  }
  const Chart::Seeds seeds{open_ground(workspace).start_feet, open_ground(workspace).middles};
  const auto chart_player = [&] {
    player_chart_.emplace(player_.world, player_.doors, player_.body, rooms_.index, seeds);
  };
  if (!std::ranges::all_of(species_, has_spawn)) chart_player();
  const int first_spot = player_chart_ && !seeds.starts.empty() ? player_chart_->track(-1, seeds.starts.front()) : -1;
  parallel_for(static_cast<int>(species_.size()) + 1, workspace.threads(), [&](int index) {
    if (index == std::ssize(species_)) return player_chart_ ? void() : chart_player();
    Species& species = species_[index];
    if (!has_spawn(species) && first_spot >= 0) place(species, first_spot);
    Chart::Seeds own;
    for (const Start& start : species.starts) own.starts.push_back(start.feet);
    species.chart.emplace(player_.world, player_.doors, species.habitat.body, rooms_.index, own);
  });
  for (Species& species : species_) {
    const std::vector<std::vector<Start>> troops = species.troops();
    std::vector<Vec3> crowded;
    for (const std::vector<Start>& troop : troops) {
      if (troop.size() > 1) crowded.push_back(troop.front().feet);
    }
    if (species.habitat.body.moves == Locomotion::Walk && !crowded.empty())
      species.navmesh = &workspace.navmesh({player_.doors, species.habitat.body}, crowded);
  }
}

}  // namespace levelproof
