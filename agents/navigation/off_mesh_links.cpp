#include "agents/navigation/off_mesh_links.h"

#include <set>

#include <utility>
#include "agents/character/input_driver.h"
#include "core/parallel.h"
#include "sim/collision/near_triangles.h"
#include "sim/navigation/free_heights.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-3;
constexpr int max_ticks = 600;

// One attempt in each direction serves this length of a border.
constexpr double try_spacing_m = 1;
constexpr int borders_per_task = 256;
constexpr double lift_margin_m = 0.02;
constexpr double scan_pitch_m = 0.3;
constexpr double deepest_scan_m = 2;
constexpr std::size_t max_aims = 3;
constexpr double doorway_pitch_m = 0.04;
constexpr double thickest_wall_m = 0.6;

// Holds scratch space, so each thread needs its own.
class OffMeshLinkFinder {
 public:
  OffMeshLinkFinder(const CharacterController& controller, const NavGrid& nav_grid)
      : controller_(controller),
        nav_grid_(nav_grid),
        body_(nav_grid.body()),
        near_(controller.world(), controller.world_state(), {2, 1, 2}),
        slots_(capsule_of(body_)),
        footing_(body_),
        lift_(body_.step + lift_margin_m),
        probe_{body_.radius, std::max(2 * body_.radius, body_.height - lift_)},
        ahead_(1.5 * nav_grid.pitch()) {}

  void find(int node, Vec3 outwards, std::vector<OffMeshLink>& links) {
    const Vec3& feet = nav_grid_[node].feet;
    const std::optional<SweepHit> wall = first_hit(feet + up(lift_), outwards * ahead_);
    if (wall) {
      if (const std::optional<OffMeshLink> squeeze = through_doorway(feet, *wall)) attempt(node, *squeeze, links);
      // A ledge is jumped square on, however it lies to the lattice.
      if (horizontal(wall->contact.normal) != Vec3{}) outwards = -normalized(horizontal(wall->contact.normal));
      if (body_.jump_height <= 0 || first_hit(feet + up(highest_ledge(body_)), outwards * ahead_)) return;
    }
    for (const Vec3& aim : aims_from(feet, outwards)) {
      const bool is_below = !wall && aim.y < feet.y - body_.step;
      if (is_below && attempt(node, {.via = feet, .aim = aim}, links)) continue;
      if (body_.jump_height > 0)
        attempt(node, {.kind = OffMeshLinkKind::Jump, .via = wall ? feet : brink_towards(feet, aim), .aim = aim},
                links);
    }
  }

 private:
  [[nodiscard]] std::optional<SweepHit> first_hit(const Vec3& feet, const Vec3& motion) {
    Box swept = probe_.bounds_at(feet);
    swept.add(probe_.bounds_at(feet + motion));
    std::optional<SweepHit> first;
    for (const Triangle* triangle : near_.in(swept)) {
      if (const auto hit = sweep(*triangle, probe_, feet, motion, first ? first->share : 1)) first = hit;
    }
    return first;
  }

  // The middle of the first opening in the wall that has a jamb on either side.
  [[nodiscard]] std::optional<OffMeshLink> through_doorway(const Vec3& feet, const SweepHit& wall) {
    Vec3 inwards = normalized(horizontal(wall.triangle->normal));
    if (dot(inwards, wall.contact.normal) > 0) inwards = -inwards;
    const Vec3 motion = inwards * (dot(wall.contact.point - feet, inwards) + thickest_wall_m + body_.radius);
    const Vec3 along = left_of(inwards);
    const double aside = std::max(nav_grid_.pitch(), try_spacing_m);
    const Box around = probe_.bounds_at(feet + up(lift_)).grown({length(motion) + aside, 0, length(motion) + aside});
    const std::vector<const Triangle*>& triangles = near_.in(around);
    const Triangle* last = wall.triangle;
    const auto is_shut = [&](double offset) {
      const auto stops = [&](const Triangle* triangle) {
        if (!sweep(*triangle, probe_, feet + up(lift_) + along * offset, motion)) return false;
        last = triangle;
        return true;
      };
      return stops(last) || std::ranges::any_of(triangles, stops);
    };
    const auto steps = static_cast<int>(aside / doorway_pitch_m);
    std::optional<int> jamb;
    for (int step = -steps; step <= steps; ++step) {
      if (!is_shut(step * doorway_pitch_m)) continue;
      if (jamb && step > *jamb + 1) {
        const Vec3 via = feet + along * ((*jamb + step) * doorway_pitch_m / 2);
        return OffMeshLink{.via = via, .aim = via + motion};
      }
      jamb = step;
    }
    return std::nullopt;
  }

  // The highest ground at the point that the body could come to from that height.
  [[nodiscard]] std::optional<double> ground_at(const Vec3& point, std::span<const Triangle* const> triangles) {
    std::optional<double> ground;
    for (const Slot& slot : slots_.slots_at(point, triangles)) {
      if (slot.floor == nullptr || slot.low > point.y + highest_ledge(body_) || slot.high < point.y) continue;
      const bool holds = !slot.floor->kills && footing_.is_firm(rest_normal_y(slot.rest, capsule_of(body_)));
      ground = holds && slot.low >= point.y - body_.max_drop ? std::optional(slot.low) : std::nullopt;
    }
    return ground;
  }

  // The points along the line just past where new ground begins.
  [[nodiscard]] std::vector<Vec3> aims_from(const Vec3& feet, const Vec3& outwards) {
    double range = ahead_ + jump_range(body_, -deepest_scan_m);
    if (const auto wall = first_hit(feet + up(highest_ledge(body_)), outwards * range)) range *= wall->share;
    Box below{feet - up(body_.max_drop), feet + up(highest_ledge(body_) + body_.height)};
    below.add(feet + outwards * range);
    const std::vector<const Triangle*>& triangles = near_.in(below.grown(body_.radius));

    std::vector<Vec3> aims;
    std::optional<double> last = feet.y;
    for (int step = 1; step * scan_pitch_m <= range && aims.size() < max_aims; ++step) {
      const Vec3 point = feet + outwards * (step * scan_pitch_m);
      const std::optional<double> ground = ground_at(point, triangles);
      if (ground && (!last || std::abs(*ground - *last) > lift_))
        aims.push_back(horizontal(point + outwards * body_.radius) + up(*ground));
      last = ground;
    }
    return aims;
  }

  [[nodiscard]] BodyState start_at(const Vec3& feet) { return controller_.settle(feet).value_or(BodyState{feet}); }

  [[nodiscard]] Vec3 brink_towards(const Vec3& feet, const Vec3& aim) {
    InputDriver driver(controller_, start_at(feet));
    driver.walk_towards(aim, InputDriver::Course::Straight);
    return driver.state().feet;
  }

  bool attempt(int node, OffMeshLink link, std::vector<OffMeshLink>& links) {
    BodyState state = start_at(nav_grid_[node].feet);
    if (!state.is_standing()) return false;
    LinkProgress progress;
    while (const std::optional<Input> input = next_input(link, controller_, state, progress)) {
      const Vec3 before = state.feet;
      state = controller_.step(state, *input);
      link.length += distance(before, state.feet);
    }
    const bool is_there = distance(state.feet, link.aim) < lift_ + 2 * body_.radius;
    if (!state.is_standing() || !is_there) return false;
    link.from = node;
    link.landing = state;
    links.push_back(link);
    return true;
  }

  CharacterController controller_;
  const NavGrid& nav_grid_;
  const Body& body_;
  NearTriangles near_;
  SlotFinder slots_;
  Footing footing_;
  double lift_;    // m that clears a step
  Capsule probe_;  // the body, above that
  double ahead_;   // m within which the obstacle at a border lies
};

std::vector<std::pair<int, Vec3>> thinned(const NavGrid& nav_grid, std::span<const std::pair<int, Vec3>> borders) {
  std::set<std::pair<Voxel, long>> tried;
  std::vector<std::pair<int, Vec3>> kept;
  for (const auto& [node, outwards] : borders) {
    const Vec3 at = nav_grid[node].feet / try_spacing_m;
    const Voxel cell{static_cast<int>(std::lround(at.x)), static_cast<int>(std::lround(at.y)),
                     static_cast<int>(std::lround(at.z))};
    if (tried.emplace(cell, std::lround(bearing_of(outwards) / radians(45))).second) kept.emplace_back(node, outwards);
  }
  return kept;
}

}  // namespace

std::optional<Input> next_input(const OffMeshLink& link, CharacterController& controller, const BodyState& state,
                                LinkProgress& progress) {
  if (!state.is_alive() || ++progress.ticks > max_ticks) return std::nullopt;
  const InputDriver driver(controller, state);
  const Vec3& point = progress.has_left ? link.aim : link.via;
  if (state.mode == MovementMode::Falling) return Input{driver.velocity_towards(point, true)};
  const double way = horizontal_distance(state.feet, point);
  const bool is_held_up = way > std::exchange(progress.way_left, way) - arrival_m;
  const bool is_done = way < arrival_m || is_held_up;
  if (progress.has_left && (is_done || link.kind == OffMeshLinkKind::Jump)) return std::nullopt;
  if (!is_done) return Input{driver.velocity_towards(point, false)};
  progress.has_left = true;
  progress.way_left = infinity;
  return Input{driver.velocity_towards(link.aim, true), link.kind == OffMeshLinkKind::Jump};
}

std::vector<OffMeshLink> find_off_mesh_links(const CharacterController& controller, const NavGrid& nav_grid,
                                             std::span<const std::pair<int, Vec3>> borders, int threads) {
  const std::vector<std::pair<int, Vec3>> tries = thinned(nav_grid, borders);
  const auto count = static_cast<int>(tries.size());
  std::vector<std::vector<OffMeshLink>> found((count + borders_per_task - 1) / borders_per_task);
  parallel_for(static_cast<int>(found.size()), threads, [&](int task) {
    OffMeshLinkFinder finder(controller, nav_grid);
    for (int i = task * borders_per_task; i < std::min(count, (task + 1) * borders_per_task); ++i)
      finder.find(tries[i].first, tries[i].second, found[task]);
  });
  std::vector<OffMeshLink> links;
  for (const std::vector<OffMeshLink>& some : found) links.insert(links.end(), some.begin(), some.end());
  return links;
}

int node_by(CharacterController& controller, const NavGrid& nav_grid, const BodyState& state) {
  std::vector<int> nodes = nav_grid.nodes_around(state.feet, nav_grid.pitch());
  std::ranges::stable_sort(nodes, {}, [&](int node) { return distance(nav_grid[node].feet, state.feet); });
  const auto found = std::ranges::find_if(nodes, [&](int node) {
    return distance(nav_grid[node].feet, state.feet) < 2 * nav_grid.pitch() &&
           InputDriver(controller, state).walk_to(nav_grid[node].feet);
  });
  return found == nodes.end() ? -1 : *found;
}

}  // namespace levelproof
