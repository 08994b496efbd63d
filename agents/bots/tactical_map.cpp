#include "agents/bots/tactical_map.h"

#include <unordered_map>

#include "agents/character/target.h"
#include "agents/moves/links.h"
#include "agents/moves/pad.h"
#include "agents/reach/route.h"
#include "core/parallel.h"
#include "sim/collision/shadows.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

// Levels with up to this much walkable area get the fine grid pitch.
constexpr double small_level_m2 = 30'000;
constexpr double fine_pitch_m = 0.5;
constexpr double coarse_pitch_m = 1;
constexpr std::size_t max_nodes = 600'000;
// This extra cost keeps bots from taking an off-mesh link where walking is just as short.
constexpr double link_cost_m = 0.5;
constexpr double shelter_cell_m = 4;
constexpr int nodes_per_task = 4096;
// Ground counts as behind an obstacle if it is between these distances past its face.
constexpr double min_behind_m = 1.2;
constexpr int max_behind_m = 50;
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

// Bots stay on their nav grid and do not crouch through gaps. They use jump pads and teleporters as off-mesh links.
CharacterController on_foot(const CharacterController& controller) {
  Body body = controller.body();
  body.rides = false;
  body.crouch_height = 0;
  return {controller.world(), controller.world_state(), body};
}

struct MarkerLink {
  Marker entrance;
  BodyState arrival;
  double length = 0;  // m, seen from above
  std::vector<BodyState> ride{};
};

// Links a launcher to where the body lands with no input. If it does not land, as when it is thrown straight up, links
// it to each landing that steering reaches.
void add_rides(const Launcher& launcher, CharacterController& rider, std::vector<MarkerLink>& marker_links) {
  const Box& zone = launcher.zone.bounds();
  BodyState start{.feet = launcher.exit ? rider.exit_of(launcher) : zone.centre(),
                  .velocity = launcher.velocity_under(rider.body().gravity)};
  start.ground = start.feet.y;
  start.launcher = static_cast<int>(&launcher - rider.world().zones().launchers().data());
  for (int bearing = -1; bearing < fan_bearings; ++bearing) {
    InputDriver driver(rider, start);
    ride_towards(driver, bearing);
    if (!driver.state().is_standing()) continue;
    const Vec3 step = horizontal(zone.centre()) + up(std::min(zone.centre().y, zone.min.y + rider.body().height / 2));
    marker_links.push_back({{.position = step},
                            driver.state(),
                            launcher.exit ? 0 : horizontal_distance(step, driver.state().feet),
                            replay(rider, Route::Leg{start, driver.inputs()})});
    if (bearing < 0) return;
  }
}

std::vector<MarkerLink> links_of(const Level& level, CharacterController& controller, CharacterController rider) {
  std::vector<MarkerLink> marker_links;
  for (const Launcher& launcher : controller.world().zones().launchers()) {
    if (rider.body().rides) add_rides(launcher, rider, marker_links);
  }
  for (const Marker& entrance : level.markers) {
    if (!entrance.zone.triangles.empty()) continue;
    for (auto exit = level.markers.begin(); entrance.kind == MarkerKind::Link && exit != level.markers.end(); ++exit) {
      if (!are_two_ends(entrance, *exit) || !leads_to(entrance, *exit)) continue;
      if (const auto arrival = step_off(controller, exit->position)) marker_links.push_back({entrance, *arrival});
    }
  }
  return marker_links;
}

std::uint64_t ground_cell_of(const Vec3& point) {
  return key_of({static_cast<int>(std::lround(point.x)), 0, static_cast<int>(std::lround(point.z))});
}

// Clang 14 cannot compile ranges::equal_range.
std::span<const ExtraEdge> edges_at(const std::vector<ExtraEdge>& sorted, int node, int ExtraEdge::*end) {
  return {std::ranges::lower_bound(sorted, node, {}, end), std::ranges::upper_bound(sorted, node, {}, end)};
}

}  // namespace

EyeHeights EyeHeights::of(const Profile& profile) {
  const double standing = eye_height(profile.player().height);
  return {standing, standing * profile.bots.crouch};
}

TacticalMap::TacticalMap(const Level& level, const CharacterController& controller, const Sightlines& lines,
                         const EyeHeights& eyes, const std::vector<Vec3>& starts, int threads)
    : controller_(on_foot(controller)),
      lines_(lines),
      eyes_(eyes),
      nav_grid_(nav_grid_of(level, controller, starts, threads)),
      shelters_(shelter_cell_m) {
  feet_.reserve(nav_grid_.nodes().size());
  for (const NavNode& node : nav_grid_.nodes()) feet_.push_back(node.feet);
  find_rings();
  connect_links();
  find_cover(threads);
}

// Off-mesh links, including those of markers, are found as the nav grid floods outwards. Their ends seed it further.
NavGrid TacticalMap::nav_grid_of(const Level& level, const CharacterController& rider, const std::vector<Vec3>& starts,
                                 int threads) {
  CharacterController controller = controller_;
  std::vector<MarkerLink> marker_links = links_of(level, controller, rider);
  const auto beyond_borders = [&](const NavGrid& nav_grid, std::span<const std::pair<int, Vec3>> borders) {
    std::vector<OffMeshLink> found = find_off_mesh_links(controller_, nav_grid, borders, threads);
    std::erase_if(marker_links, [&](const MarkerLink& link) {
      const std::vector<int> nodes = touching(nav_grid, link.entrance);
      if (nodes.empty()) return false;
      const auto apart = [&](int node) { return distance(nav_grid[node].feet, link.entrance.position); };
      found.push_back({.from = std::ranges::min(nodes, {}, apart),
                       .kind = OffMeshLinkKind::Link,
                       .landing = link.arrival,
                       .length = link.length,
                       .ride = link.ride});
      return true;
    });
    std::vector<Vec3> seeds;
    for (OffMeshLink& link : found) {
      link.to = node_by(controller, nav_grid, link.landing);
      if (link.to < 0) seeds.push_back(link.landing.feet);
    }
    links_.insert(links_.end(), found.begin(), found.end());
    return seeds;
  };
  const RoomGraph no_rooms;
  const NavGrid::Scope scope{pitch_for(controller.world(), controller.world_state(), controller.body()), max_nodes,
                             beyond_borders};
  return {controller.world(), controller.world_state(), controller.body(), RoomIndex(no_rooms), {starts}, scope};
}

std::vector<int> TacticalMap::touching(const NavGrid& nav_grid, const Marker& marker) const {
  const Body& body = nav_grid.body();
  std::vector<int> found;
  for (const Vec3& point : Target::of(marker).points) {
    for (const int node : nav_grid.nodes_around(point, body.radius + body.reach + nav_grid.pitch())) {
      const Vec3& feet = nav_grid[node].feet;
      const double above = point.y - feet.y;
      if (above < -body.reach || above > body.height + body.jump_height + body.reach) continue;
      const Vec3 eye = feet + up(std::clamp(above, eyes_.standing, eyes_.standing + body.jump_height));
      const auto sees_from = [&](const Vec3& from) {
        return sees_marker(controller_.world(), controller_.world_state(), from, point);
      };
      if (sees_from(feet + up(body.radius)) ||
          (controller_.world().in_sight(feet + up(body.radius), eye, controller_.world_state()) && sees_from(eye)))
        found.push_back(node);
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void TacticalMap::find_rings() {
  // The ring slot of a grid step (x, z), indexed by (x + 1) * 3 + z + 1.
  constexpr std::array slots{5, 4, 3, 6, -1, 2, 7, 0, 1};
  rings_.resize(size());
  is_level_.resize(size());
  for (int node = 0; node < size(); ++node) {
    Ring& ring = rings_[node];
    ring.fill(-1);
    for (const NavEdge& edge : nav_grid_.edges_of(node)) {
      const Vec3 step = nav_grid_.lattice_point(feet_[edge.to]) - nav_grid_.lattice_point(feet_[node]);
      const bool is_next = std::abs(step.x) <= 1 && std::abs(step.z) <= 1;
      const int slot = is_next ? slots[std::lround((step.x + 1) * 3 + step.z + 1)] : -1;
      if (slot >= 0 && ring[slot] < 0) {
        ring[slot] = edge.to;
      } else {
        by_start_.push_back({node, edge.to, edge.length, -1});
        by_start_.push_back({edge.to, node, edge.length, -1});
      }
    }
    is_level_[node] = std::ranges::all_of(
        ring, [&](int next) { return next >= 0 && std::abs(feet_[next].y - feet_[node].y) < height_tolerance_m; });
  }
}

void TacticalMap::connect_links() {
  CharacterController controller = controller_;
  for (int index = 0; index < std::ssize(links_); ++index) {
    OffMeshLink& link = links_[index];
    if (link.to < 0) link.to = node_by(controller, nav_grid_, link.landing);
    if (link.to < 0 || link.to == link.from) continue;
    const double cost = link.length + distance(link.landing.feet, feet_[link.to]) + link_cost_m;
    by_start_.push_back({link.from, link.to, static_cast<float>(cost), index});
  }
  by_end_ = by_start_;
  std::ranges::stable_sort(by_start_, {}, &ExtraEdge::from);
  std::ranges::stable_sort(by_end_, {}, &ExtraEdge::to);
  has_extra_edge_.resize(size());
  for (const ExtraEdge& extra_edge : by_start_)
    has_extra_edge_[extra_edge.from] = has_extra_edge_[extra_edge.to] = true;
}

std::span<const ExtraEdge> TacticalMap::extra_edges_from(int node) const {
  if (!has_extra_edge_[node]) return {};
  return edges_at(by_start_, node, &ExtraEdge::from);
}

std::span<const ExtraEdge> TacticalMap::extra_edges_to(int node) const {
  if (!has_extra_edge_[node]) return {};
  return edges_at(by_end_, node, &ExtraEdge::to);
}

void TacticalMap::find_cover(int threads) {
  std::unordered_map<std::uint64_t, double> lowest;
  for (const Vec3& feet : feet_) {
    double& height = lowest.try_emplace(ground_cell_of(feet), feet.y).first->second;
    height = std::min(height, feet.y);
  }
  const auto has_ground_behind = [&](const RayHit& hit, const Vec3& direction) {
    const Vec3 face = normalized(horizontal(hit.normal));
    const Vec3 behind = hit.point + face * (dot(face, direction) > 0 ? min_behind_m : -min_behind_m);
    for (int metres = 0; metres <= max_behind_m; ++metres) {
      // Whoever stands on top of a wall shoots over it.
      const auto ground = lowest.find(ground_cell_of(behind + direction * metres));
      if (ground != lowest.end() && ground->second < hit.point.y + highest_behind_gradient * (metres + min_behind_m))
        return true;
    }
    return false;
  };
  cover_.resize(size());
  parallel_for((size() + nodes_per_task - 1) / nodes_per_task, threads, [&](int task) {
    for (int node = task * nodes_per_task; node < std::min(size(), (task + 1) * nodes_per_task); ++node)
      cover_[node] = cover_around(lines_, feet_[node] + up(eyes_.crouching), has_ground_behind);
  });
  for (int node = 0; node < size(); ++node) {
    if (cover_[node] != 0) shelters_.add(feet_[node], node);
  }
}

void TacticalMap::find_cover_nodes(const Vec3& point, double range, std::vector<int>& found) const {
  shelters_.for_each_near(point, range, [&](int node) {
    if (length_squared(horizontal(feet_[node] - point)) <= square(range)) found.push_back(node);
  });
}

}  // namespace levelproof
