#include "agents/bots/tactical_map.h"

#include <unordered_map>

#include "agents/character/target.h"
#include "agents/moves/launchers.h"
#include "agents/moves/links.h"
#include "core/parallel.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double eye_share = 0.92;
// Up to this much ground is charted finely.
constexpr double small_level_m2 = 30'000;
constexpr double fine_pitch_m = 0.5;
constexpr double coarse_pitch_m = 1;
constexpr std::size_t most_spots = 600'000;
// Keeps bots from leaping where a walk is as short.
constexpr double leap_cost_m = 0.5;
constexpr double shelter_cell_m = 4;
constexpr int spots_per_task = 4096;
// Ground counts as behind an obstacle if it is from the one to the other past its face.
constexpr double least_behind_m = 1.2;
constexpr int most_behind_m = 50;
constexpr double highest_behind_gradient = 0.5;

double pitch_for(const World& world, const WorldState& doors, const Body& body) {
  std::vector<const Triangle*> triangles;
  world.gather(world.bounds(), doors, triangles);
  const Footing footing(body);
  std::array<double, 2> facing{};  // down, and up: floors may be wound either way
  for (const Triangle* triangle : triangles)
    facing[triangle->normal.y > 0 ? 1 : 0] += footing.is_walkable(*triangle) ? area_of(*triangle) : 0;
  return std::max(facing[0], facing[1]) <= small_level_m2 ? fine_pitch_m : coarse_pitch_m;
}

// Bots keep to their chart, on their feet. To them, a pad or a teleporter is a link.
Walker on_foot(const Walker& walker) {
  Body body = walker.body();
  body.rides = false;
  body.crouch_height = 0;
  return {walker.world(), walker.world_state(), body};
}

struct Link {
  Marker entrance;
  BodyState arrival;
  double length = 0;  // m
};

// Where the throw ends with hands off. If that is nowhere, as when it goes straight up, wherever steering ends it.
void add_rides(const Launcher& launcher, Walker& rider, std::vector<Link>& links) {
  const Box& zone = launcher.zone.bounds();
  BodyState start{.feet = launcher.exit ? rider.exit_of(launcher) : zone.centre(),
                  .velocity = launcher.velocity_under(rider.body().gravity)};
  start.ground = start.feet.y;
  start.launcher = static_cast<int>(&launcher - rider.world().zones().launchers().data());
  for (int bearing = -1; bearing < fan_bearings; ++bearing) {
    Pilot pilot(rider, start);
    ride_towards(pilot, bearing);
    if (!pilot.state().is_standing()) continue;
    const Vec3 step = horizontal(zone.centre()) + up(std::min(zone.centre().y, zone.min.y + rider.body().height / 2));
    links.push_back(
        {{.position = step}, pilot.state(), launcher.exit ? 0 : horizontal_distance(step, pilot.state().feet)});
    if (bearing < 0) return;
  }
}

std::vector<Link> links_of(const Level& level, Walker& walker, Walker rider) {
  std::vector<Link> links;
  for (const Launcher& launcher : walker.world().zones().launchers()) {
    if (rider.body().rides) add_rides(launcher, rider, links);
  }
  for (const Marker& entrance : level.markers) {
    if (!entrance.zone.triangles.empty()) continue;
    for (auto exit = level.markers.begin(); entrance.kind == MarkerKind::Link && exit != level.markers.end(); ++exit) {
      if (!are_two_ends(entrance, *exit) || !leads_to(entrance, *exit)) continue;
      if (const auto arrival = step_off(walker, exit->position)) links.push_back({entrance, *arrival});
    }
  }
  return links;
}

std::uint64_t square_of(const Vec3& point) {
  return key_of({static_cast<int>(std::lround(point.x)), 0, static_cast<int>(std::lround(point.z))});
}

}  // namespace

EyeHeights EyeHeights::of(const Profile& profile) {
  const double standing = profile.player().height * eye_share;
  return {standing, standing * profile.bots.crouch};
}

Arena::Arena(const Level& level, const Walker& walker, const Sightlines& lines, const EyeHeights& eyes,
             const std::vector<Vec3>& starts, int threads)
    : walker_(on_foot(walker)),
      lines_(lines),
      eyes_(eyes),
      chart_(chart_of(level, walker, starts, threads)),
      shelters_(shelter_cell_m) {
  feet_.reserve(chart_.spots().size());
  for (const Spot& spot : chart_.spots()) feet_.push_back(spot.feet);
  find_rings();
  land_leaps();
  find_cover(threads);
}

// Leaps and links are found as the chart spreads, and it spreads on from where they end.
Chart Arena::chart_of(const Level& level, const Walker& rider, const std::vector<Vec3>& starts, int threads) {
  Walker walker = walker_;
  std::vector<Link> links = links_of(level, walker, rider);
  const auto beyond_edges = [&](const Chart& chart, std::span<const std::pair<int, Vec3>> edges) {
    std::vector<Leap> found = find_leaps(walker_, chart, edges, threads);
    std::erase_if(links, [&](const Link& link) {
      const std::vector<int> spots = touching(chart, link.entrance);
      if (spots.empty()) return false;
      const auto apart = [&](int spot) { return distance(chart[spot].feet, link.entrance.position); };
      found.push_back({.from = std::ranges::min(spots, {}, apart),
                       .kind = LeapKind::Link,
                       .landing = link.arrival,
                       .length = link.length});
      return true;
    });
    std::vector<Vec3> seeds;
    for (Leap& leap : found) {
      leap.to = spot_by(walker, chart, leap.landing);
      if (leap.to < 0) seeds.push_back(leap.landing.feet);
    }
    leaps_.insert(leaps_.end(), found.begin(), found.end());
    return seeds;
  };
  const RoomGraph no_rooms;
  const Chart::Scope scope{pitch_for(walker.world(), walker.world_state(), walker.body()), most_spots, beyond_edges};
  return {walker.world(), walker.world_state(), walker.body(), RoomIndex(no_rooms), {starts}, scope};
}

std::vector<int> Arena::touching(const Chart& chart, const Marker& marker) const {
  const Body& body = chart.body();
  std::vector<int> found;
  for (const Vec3& point : Target::of(marker).points) {
    for (const int spot : chart.spots_round(point, body.radius + body.reach + chart.pitch())) {
      const Vec3& feet = chart[spot].feet;
      const double above = point.y - feet.y;
      if (above < -body.reach || above > body.height + body.jump_height + body.reach) continue;
      const Vec3 eye = feet + up(std::clamp(above, eyes_.standing, eyes_.standing + body.jump_height));
      const auto sees_from = [&](const Vec3& from) {
        return sees_marker(walker_.world(), walker_.world_state(), from, point);
      };
      if (sees_from(feet + up(body.radius)) ||
          (walker_.world().in_sight(feet + up(body.radius), eye, walker_.world_state()) && sees_from(eye)))
        found.push_back(spot);
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void Arena::find_rings() {
  // By (x + 1) * 3 + z + 1 of the step.
  constexpr std::array places{5, 4, 3, 6, -1, 2, 7, 0, 1};
  rings_.resize(size());
  is_level_.resize(size());
  for (int spot = 0; spot < size(); ++spot) {
    Ring& ring = rings_[spot];
    ring.fill(-1);
    for (const Lane& lane : chart_.lanes_of(spot)) {
      const Vec3 step = chart_.lattice_point(feet_[lane.to]) - chart_.lattice_point(feet_[spot]);
      const bool is_next = std::abs(step.x) <= 1 && std::abs(step.z) <= 1;
      const int place = is_next ? places[std::lround((step.x + 1) * 3 + step.z + 1)] : -1;
      if (place >= 0 && ring[place] < 0) {
        ring[place] = lane.to;
      } else {
        by_start_.push_back({spot, lane.to, lane.length, -1});
        by_start_.push_back({lane.to, spot, lane.length, -1});
      }
    }
    is_level_[spot] = std::ranges::all_of(
        ring, [&](int next) { return next >= 0 && std::abs(feet_[next].y - feet_[spot].y) < height_tolerance_m; });
  }
}

void Arena::land_leaps() {
  Walker walker = walker_;
  for (int index = 0; index < std::ssize(leaps_); ++index) {
    Leap& leap = leaps_[index];
    if (leap.to < 0) leap.to = spot_by(walker, chart_, leap.landing);
    if (leap.to < 0 || leap.to == leap.from) continue;
    const double cost = leap.length + distance(leap.landing.feet, feet_[leap.to]) + leap_cost_m;
    by_start_.push_back({leap.from, leap.to, static_cast<float>(cost), index});
  }
  by_end_ = by_start_;
  std::ranges::stable_sort(by_start_, {}, &Bypass::from);
  std::ranges::stable_sort(by_end_, {}, &Bypass::to);
  has_bypass_.resize(size());
  for (const Bypass& bypass : by_start_) has_bypass_[bypass.from] = has_bypass_[bypass.to] = true;
}

std::span<const Bypass> Arena::bypasses_from(int spot) const {
  if (!has_bypass_[spot]) return {};
  const auto [first, last] = std::equal_range(by_start_.begin(), by_start_.end(), Bypass{spot, 0, 0, 0},
                                              [](const Bypass& a, const Bypass& b) { return a.from < b.from; });
  return {first, last};
}

std::span<const Bypass> Arena::bypasses_to(int spot) const {
  if (!has_bypass_[spot]) return {};
  const auto [first, last] = std::equal_range(by_end_.begin(), by_end_.end(), Bypass{0, spot, 0, 0},
                                              [](const Bypass& a, const Bypass& b) { return a.to < b.to; });
  return {first, last};
}

void Arena::find_cover(int threads) {
  std::unordered_map<std::uint64_t, double> lowest;
  for (const Vec3& feet : feet_) {
    double& height = lowest.try_emplace(square_of(feet), feet.y).first->second;
    height = std::min(height, feet.y);
  }
  const auto has_ground_behind = [&](const RayHit& hit, const Vec3& direction) {
    const Vec3 face = normalized(horizontal(hit.normal));
    const Vec3 behind = hit.point + face * (dot(face, direction) > 0 ? least_behind_m : -least_behind_m);
    for (int metres = 0; metres <= most_behind_m; ++metres) {
      // Whoever stands on top of a wall shoots over it.
      const auto ground = lowest.find(square_of(behind + direction * metres));
      if (ground != lowest.end() && ground->second < hit.point.y + highest_behind_gradient * (metres + least_behind_m))
        return true;
    }
    return false;
  };
  cover_.resize(size());
  parallel_for((size() + spots_per_task - 1) / spots_per_task, threads, [&](int task) {
    for (int spot = task * spots_per_task; spot < std::min(size(), (task + 1) * spots_per_task); ++spot)
      cover_[spot] = cover_round(lines_, feet_[spot] + up(eyes_.crouching), has_ground_behind);
  });
  for (int spot = 0; spot < size(); ++spot) {
    if (cover_[spot] != 0) shelters_.add(feet_[spot], spot);
  }
}

void Arena::find_shelters(const Vec3& point, double range, std::vector<int>& found) const {
  shelters_.for_each_near(point, range, [&](int spot) {
    if (length_squared(horizontal(feet_[spot] - point)) <= square(range)) found.push_back(spot);
  });
}

}  // namespace levelproof
