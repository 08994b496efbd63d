#include "agents/moves/mover_range.h"

#include <numeric>

#include "agents/moves/mover_hops.h"
#include "agents/moves/throw_range.h"

namespace levelproof {
namespace {

constexpr int ticks_per_phase = 4;
// Two movers whose rounds take longer than this to come back into step are taken to meet in every way.
constexpr std::int64_t longest_common_round = 20'000;

std::vector<SweptPrism> phases_of(const MovingSolid& mover) {
  std::vector<SweptPrism> phases;
  for (int tick = 0; tick < mover.period(); tick += ticks_per_phase)
    phases.push_back(mover.prism_between(tick, tick + ticks_per_phase));
  return phases;
}

// How far below its top the lowest face lies that the body could land on.
double deck_depth_of(const Body& body, const MovingSolid& mover) {
  const Footing footing(body);
  Box all;
  double lowest = infinity;
  for (const Triangle& face : mover.triangles()) {
    all.add(face.bounds);
    if (face.normal.y > 0 && footing.is_walkable(face)) lowest = std::min(lowest, face.bounds.min.y);
  }
  for (int tick = 0; tick < mover.period(); ++tick) {
    if (mover.pose_at(tick).rows[1].y < 1 - 1e-9) return infinity;
  }
  return lowest < infinity ? all.max.y - lowest : infinity;
}

}  // namespace

std::vector<int> spans_along(const ReachModel& model, int mover) {
  const MovingSolid& solid = model.world().movers()[mover];
  const SpaceGrid& grid = model.grid();
  const Body& body = model.body();
  const double radius = capsule_of(body).outer_radius();
  std::vector<int> spans;
  grid.for_each_leaf(solid.swept_bounds().grown(radius), [&](int leaf) {
    const Cell& cell = grid.cells()[leaf];
    for (int span = cell.first_span; span < cell.first_span + cell.span_count; ++span) {
      if (solid.sweeps_near(cell.square.centre, radius + cell.square.half_diagonal(),
                            grid.spans()[span].low - height_tolerance_m, grid.spans()[span].high + body.height))
        spans.push_back(span);
    }
  });
  return spans;
}

RideRange range_of_mover(const ReachModel& model, int mover, std::span<const int> outlets) {
  const MovingSolid& solid = model.world().movers()[mover];
  const Body& body = model.body();
  const Envelope envelope = envelope_from(body, solid);
  const double leeway = capsule_of(body).outer_radius() + envelope.pace + solid.top_velocity().x * tick_s;
  const auto top_at = [&](const Square& square) {
    const Box column = Box{square.centre, square.centre}.grown({square.size / 2, infinity, square.size / 2});
    double top = -infinity;
    for (const SweptPrism& prism : solid.sweeps()) {
      const auto top_over = [&](double distance) { return prism.bounds.max.y + envelope.height_at(distance - leeway); };
      if (top_over(std::sqrt(prism.bounds.gap_squared(column))) > top)
        top = std::max(top, top_over(prism.distance_to(square.centre) - square.half_diagonal()));
    }
    return top + height_tolerance_m;
  };
  const double lowest_ground = solid.swept_bounds().min.y - body.height - survivable_drop(body);
  return range_in_air(model, outlets, {envelope, top_at, [](double, const Square&) { return false; }, lowest_ground});
}

bool may_transfer(const ReachModel& model, int from, int to) {
  const Body& body = model.body();
  const MovingSolid& first = model.world().movers()[from];
  const MovingSolid& second = model.world().movers()[to];
  const std::int64_t round = std::lcm<std::int64_t>(first.period(), second.period());
  if (round > longest_common_round || body.wall_jump_height > 0) return true;
  const Envelope envelope = envelope_from(body, first);
  const std::array phases{phases_of(first), phases_of(second)};
  const double depth = deck_depth_of(body, second);
  const double leeway = 2 * capsule_of(body).outer_radius() + body.dash_distance;
  const double hang_s = body.dash_distance > 0 ? dash_ticks(body) * tick_s : 0;
  for (int tick = 0; tick < round; tick += ticks_per_phase) {
    const SweptPrism& start = phases[0][tick % first.period() / ticks_per_phase];
    for (int flight = 0;; flight += ticks_per_phase) {
      // The take-off and the landing may each be anywhere in their phases.
      const double least_s = (flight - 2 * ticks_per_phase) * tick_s - hang_s;
      const double feet =
          start.bounds.max.y + envelope.height_at(least_s * envelope.speed) + envelope.ledge_reach + edge_sag(body);
      if (feet < second.swept_bounds().min.y) break;
      const SweptPrism& end = phases[1][(tick + flight) % second.period() / ticks_per_phase];
      if (feet < std::max(end.bounds.min.y, end.bounds.max.y - depth -
                                                second.top_velocity().y * ticks_per_phase * tick_s - 2 * end.slack))
        continue;
      if (start.distance_to(end) <= envelope.speed * (flight + 2 * ticks_per_phase) * tick_s + leeway) return true;
    }
  }
  return false;
}

}  // namespace levelproof
