#include "agents/navigation/off_mesh_links.h"

#include <set>

#include <utility>
#include "agents/character/input_driver.h"
#include "core/parallel.h"
#include "level/jump.h"
#include "sim/collision/near_triangles.h"
#include "sim/navigation/free_heights.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-3;
constexpr int most_ticks = 600;

// One try each way serves this much of an edge.
constexpr double try_spacing_m = 1;
constexpr int edges_per_task = 256;
constexpr double lift_margin_m = 0.02;
constexpr double scan_pitch_m = 0.3;
constexpr double deepest_scan_m = 2;
constexpr std::size_t most_aims = 3;
constexpr double doorway_pitch_m = 0.04;
constexpr double thickest_wall_m = 0.6;

// Holds scratch space, so each thread needs its own.
class LeapFinder {
 public:
  LeapFinder(const Walker& walker, const Chart& chart)
      : walker_(walker),
        chart_(chart),
        body_(chart.body()),
        near_(walker.world(), walker.world_state(), {2, 1, 2}),
        slots_(capsule_of(body_)),
        footing_(body_),
        lift_(body_.step + lift_margin_m),
        probe_{body_.radius, std::max(2 * body_.radius, body_.height - lift_)},
        ahead_(1.5 * chart.pitch()) {}

  void find(int spot, Vec3 outwards, std::vector<Leap>& leaps) {
    const Vec3& feet = chart_[spot].feet;
    const std::optional<SweepHit> wall = first_hit(feet + up(lift_), outwards * ahead_);
    if (wall) {
      if (const std::optional<Leap> squeeze = through_doorway(feet, *wall)) attempt(spot, *squeeze, leaps);
      // A ledge is jumped square on, however it lies to the lattice.
      if (horizontal(wall->contact.normal) != Vec3{}) outwards = -normalized(horizontal(wall->contact.normal));
      if (body_.jump_height <= 0 || first_hit(feet + up(highest_ledge(body_)), outwards * ahead_)) return;
    }
    for (const Vec3& aim : aims_from(feet, outwards)) {
      const bool is_below = !wall && aim.y < feet.y - body_.step;
      if (is_below && attempt(spot, {.via = feet, .aim = aim}, leaps)) continue;
      if (body_.jump_height > 0)
        attempt(spot, {.kind = LeapKind::Jump, .via = wall ? feet : brink_towards(feet, aim), .aim = aim}, leaps);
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
  [[nodiscard]] std::optional<Leap> through_doorway(const Vec3& feet, const SweepHit& wall) {
    Vec3 inwards = normalized(horizontal(wall.triangle->normal));
    if (dot(inwards, wall.contact.normal) > 0) inwards = -inwards;
    const Vec3 motion = inwards * (dot(wall.contact.point - feet, inwards) + thickest_wall_m + body_.radius);
    const Vec3 along = left_of(inwards);
    const double aside = std::max(chart_.pitch(), try_spacing_m);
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
        return Leap{.via = via, .aim = via + motion};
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

  // Just past each place along the line where ground begins anew.
  [[nodiscard]] std::vector<Vec3> aims_from(const Vec3& feet, const Vec3& outwards) {
    double range = ahead_ + jump_range(body_, -deepest_scan_m);
    if (const auto wall = first_hit(feet + up(highest_ledge(body_)), outwards * range)) range *= wall->share;
    Box below{feet - up(body_.max_drop), feet + up(highest_ledge(body_) + body_.height)};
    below.add(feet + outwards * range);
    const std::vector<const Triangle*>& triangles = near_.in(below.grown(body_.radius));

    std::vector<Vec3> aims;
    std::optional<double> last = feet.y;
    for (int step = 1; step * scan_pitch_m <= range && aims.size() < most_aims; ++step) {
      const Vec3 point = feet + outwards * (step * scan_pitch_m);
      const std::optional<double> ground = ground_at(point, triangles);
      if (ground && (!last || std::abs(*ground - *last) > lift_))
        aims.push_back(horizontal(point + outwards * body_.radius) + up(*ground));
      last = ground;
    }
    return aims;
  }

  [[nodiscard]] BodyState start_at(const Vec3& feet) { return walker_.settle(feet).value_or(BodyState{feet}); }

  [[nodiscard]] Vec3 brink_towards(const Vec3& feet, const Vec3& aim) {
    Pilot pilot(walker_, start_at(feet));
    pilot.walk_towards(aim, Pilot::Course::Straight);
    return pilot.state().feet;
  }

  bool attempt(int spot, Leap leap, std::vector<Leap>& leaps) {
    BodyState state = start_at(chart_[spot].feet);
    if (!state.is_standing()) return false;
    LeapProgress progress;
    while (const std::optional<Input> input = next_input(leap, walker_, state, progress)) {
      const Vec3 before = state.feet;
      state = walker_.step(state, *input);
      leap.length += distance(before, state.feet);
    }
    const bool is_there = distance(state.feet, leap.aim) < lift_ + 2 * body_.radius;
    if (!state.is_standing() || !is_there) return false;
    leap.from = spot;
    leap.landing = state;
    leaps.push_back(leap);
    return true;
  }

  Walker walker_;
  const Chart& chart_;
  const Body& body_;
  NearTriangles near_;
  SlotFinder slots_;
  Footing footing_;
  double lift_;    // m that clears a step
  Capsule probe_;  // the body, above that
  double ahead_;   // m within which lies what ends the chart
};

std::vector<std::pair<int, Vec3>> thinned(const Chart& chart, std::span<const std::pair<int, Vec3>> edges) {
  std::set<std::pair<Voxel, long>> tried;
  std::vector<std::pair<int, Vec3>> kept;
  for (const auto& [spot, outwards] : edges) {
    const Vec3 at = chart[spot].feet / try_spacing_m;
    const Voxel cell{static_cast<int>(std::lround(at.x)), static_cast<int>(std::lround(at.y)),
                     static_cast<int>(std::lround(at.z))};
    if (tried.emplace(cell, std::lround(bearing_of(outwards) / radians(45))).second) kept.emplace_back(spot, outwards);
  }
  return kept;
}

}  // namespace

std::optional<Input> next_input(const Leap& leap, Walker& walker, const BodyState& state, LeapProgress& progress) {
  if (!state.is_alive() || ++progress.ticks > most_ticks) return std::nullopt;
  const Pilot pilot(walker, state);
  if (state.gait == Gait::Falling) return Input{pilot.velocity_towards(progress.has_left ? leap.aim : leap.via, true)};

  const Vec3& point = progress.has_left ? leap.aim : leap.via;
  const double way = horizontal_distance(state.feet, point);
  const bool is_held_up = way > std::exchange(progress.way_left, way) - arrival_m;
  const bool is_done = way < arrival_m || is_held_up;
  if (progress.has_left && (is_done || leap.kind == LeapKind::Jump)) return std::nullopt;
  if (!is_done) return Input{pilot.velocity_towards(point, false)};
  progress.has_left = true;
  progress.way_left = infinity;
  return Input{pilot.velocity_towards(leap.aim, true), leap.kind == LeapKind::Jump};
}

std::vector<Leap> find_leaps(const Walker& walker, const Chart& chart, std::span<const std::pair<int, Vec3>> edges,
                             int threads) {
  const std::vector<std::pair<int, Vec3>> tries = thinned(chart, edges);
  const auto count = static_cast<int>(tries.size());
  std::vector<std::vector<Leap>> found((count + edges_per_task - 1) / edges_per_task);
  parallel_for(static_cast<int>(found.size()), threads, [&](int task) {
    LeapFinder finder(walker, chart);
    for (int i = task * edges_per_task; i < std::min(count, (task + 1) * edges_per_task); ++i)
      finder.find(tries[i].first, tries[i].second, found[task]);
  });
  std::vector<Leap> leaps;
  for (const std::vector<Leap>& some : found) leaps.insert(leaps.end(), some.begin(), some.end());
  return leaps;
}

int spot_by(Walker& walker, const Chart& chart, const BodyState& state) {
  std::vector<int> spots = chart.spots_round(state.feet, chart.pitch());
  std::ranges::stable_sort(spots, {}, [&](int spot) { return distance(chart[spot].feet, state.feet); });
  const auto found = std::ranges::find_if(spots, [&](int spot) {
    return distance(chart[spot].feet, state.feet) < 2 * chart.pitch() && Pilot(walker, state).walk_to(chart[spot].feet);
  });
  return found == spots.end() ? -1 : *found;
}

}  // namespace levelproof
