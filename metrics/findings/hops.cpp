// Measures the ledges, slopes, gaps and drops on a stretch.
#include "metrics/findings/obstacle_sizes.h"

namespace levelproof {
namespace {

constexpr int edge_alternations = 30;
constexpr double ledge_depth_m = 0.8;
// A gap that is crossed aslant seems wider than it is, by up to this factor.
constexpr double too_wide = 1.2;

// Calls `visit(hop)` for each run of states from one footing to the next, or to the end. A hop that a pad, a
// teleporter, water or a ladder has helped says nothing about the body's own limits.
template <typename Visit>
void for_each_hop(RunPart stretch, const Visit& visit) {
  std::size_t from = 0;
  for (std::size_t i = 1; i < stretch.size(); ++i) {
    if (!stretch[i].is_standing() && i + 1 < stretch.size()) continue;
    const RunPart hop = stretch.subspan(from, i - from + 1);
    if (std::ranges::none_of(hop, [](const BodyState& s) { return s.launcher >= 0 || s.is_afloat(); })) visit(hop);
    from = i;
  }
}

// The rim of the first ground under the hop that lies above `height`. The hop may go on to a hill far behind it.
std::optional<Vec3> first_ledge_under(const CharacterController& controller, RunPart hop, double height) {
  std::optional<Vec3> first;
  std::optional<Vec3> rim;
  for_each_sample(hop, [&](const Vec3& feet, const BodyState&) {
    if (first && horizontal_distance(*first, feet) > ledge_depth_m / 2) return;
    const auto [floor, top] = ground_below(controller, feet, rim ? rim->y + height_tolerance_m : height);
    if (floor == nullptr) return;
    rim = horizontal(feet) + up(top);
    if (!first) first = rim;
  });
  return rim;
}

// The height from the ground to where a ladder or water holds the body up, and from their top to the ground beyond.
void measure_at_media(const CharacterController& controller, RunPart stretch, const Body& body,
                      std::optional<Obstacle>& highest) {
  const BodyState* held = nullptr;  // the last state in which the body stood or was afloat
  for (const BodyState& state : stretch) {
    if (state.launcher >= 0) held = nullptr;
    if (!state.is_standing() && !state.is_afloat()) continue;
    const BodyState* from = std::exchange(held, &state);
    if (from == nullptr || from->is_afloat() == state.is_afloat()) continue;
    const bool is_leaving = from->is_afloat();
    // A body is afloat during the tick that takes it out.
    const BodyState* afloat = is_leaving ? from : &state;
    const Medium* medium = controller.medium_at(afloat->feet);
    if (medium == nullptr && afloat != stretch.data()) medium = controller.medium_at((afloat - 1)->feet);
    if (medium == nullptr) continue;
    const Box& bounds = medium->region.bounds();
    if (!is_leaving) {
      keep_harder(highest, {Limit::Ledge, horizontal(state.feet) + up(from->ground), bounds.min.y - from->ground,
                            body.jump_height + body.height / 2, std::nullopt, medium});
      continue;
    }
    const Vec3 rim = first_ledge_under(controller, {from, &state + 1}, bounds.max.y)
                         .value_or(horizontal(state.feet) + up(state.ground));
    const double rise = exit_jump_height(body) + std::max(edge_sag(body), air_step(body));
    keep_harder(highest, {Limit::Ledge, horizontal(rim) + up(bounds.max.y), rim.y - bounds.max.y,
                          rise - (medium->is_water ? body.height / 2 : 0), ground_at(controller, rim), medium});
  }
  if (highest && highest->measured <= 0) highest.reset();
}

// The first piece of the hop with no ground under it that is too long, or else the longest, then shortened to the least
// distance between its two edges.
std::optional<Obstacle> gap_under(const CharacterController& controller, RunPart hop, double far_ground,
                                  const Body& body) {
  const Vec3 heading = normalized(horizontal(hop.back().feet - hop.front().feet));
  const Vec3 first = horizontal(hop.front().feet) - heading * controller.body().radius;
  const double span = horizontal_distance(hop.back().feet, first) + controller.body().radius;
  const auto [low, high] = std::minmax(hop.front().ground, far_ground);
  const auto footing_of = [&](const BodyState& state) {
    return state.is_standing() ? ground_near(controller, horizontal(state.feet) + up(state.ground)) : std::nullopt;
  };
  std::optional<GroundPoint> last;
  bool is_deadly = false;  // the ground goes on under a kill volume, so its edges say nothing
  std::array<GroundPoint, 2> widest{};
  const auto width = [&] { return horizontal_distance(widest[0].point, widest[1].point); };
  const auto add = [&](const std::optional<GroundPoint>& ground) {
    if (!ground || width() > too_wide * widest_gap(body, 0)) return;
    if (last && horizontal_distance(last->point, ground->point) > width()) widest = {*last, *ground};
    last = ground;
  };
  // A body may take off from the side of a platform, or land there, so that its line never passes over it.
  add(footing_of(hop.front()));
  for (int i = 0; i * sample_pitch_m <= span; ++i) {
    const Vec3 point = first + heading * (i * sample_pitch_m);
    const auto [triangle, height] = ground_below(controller, point + up(high + body.step), low - body.step);
    if (triangle == nullptr) continue;
    if (controller.world().inside_kill_volume(point + up(height + sample_pitch_m))) {
      is_deadly = true;
    } else {
      add(GroundPoint{triangle, point + up(height)});
    }
  }
  add(footing_of(hop.back()));
  auto& [near, far] = widest;
  if (width() < 2 * sample_pitch_m) return std::nullopt;
  for (int i = 0; i < edge_alternations && !is_deadly; ++i) {
    near.point = nearest_on_triangle_xz(*near.triangle, far.point);
    far.point = nearest_on_triangle_xz(*far.triangle, near.point);
  }
  const double rise = far.point.y - near.point.y;
  if (rise > highest_ledge(body) || width() < 2 * sample_pitch_m) return std::nullopt;
  return Obstacle{Limit::Gap,
                  lerp(near.point, far.point, 0.5),
                  horizontal_distance(near.point, far.point),
                  widest_gap(body, rise),
                  {{near.point, far.point}}};
}

// A hop that begins or ends on a mover is as wide as it is at the best moment, and the body has the mover's speed too.
Obstacle gap_at_mover(const CharacterController& controller, RunPart hop, const Body& body) {
  constexpr int phases = 96;
  const std::vector<MovingSolid>& movers = controller.world().movers();
  const std::array ends{hop.front(), hop.back()};
  const auto outline_at = [&](const BodyState& end, const BodyState& other, int tick) {
    if (end.carrier >= 0) return movers[end.carrier].prism_between(tick, tick);
    // The ground's edge lies under the hop.
    Vec3 edge = horizontal(end.feet) + up(end.ground);
    const Vec3 outwards = normalized(horizontal(other.feet - end.feet)) * sample_pitch_m;
    edge = ground_at(controller, edge).front();
    for (int i = 0; i * sample_pitch_m < horizontal_distance(other.feet, end.feet) && end.is_standing() &&
                    ground_below(controller, edge + outwards + up(body.step), edge.y - body.step).first != nullptr;
         ++i)
      edge += outwards;
    return SweptPrism{{edge}, {edge, edge}};
  };
  std::array outlines{outline_at(ends[0], ends[1], 0), outline_at(ends[1], ends[0], 0)};
  int round = 0;
  Obstacle gap{Limit::Gap, {}, infinity, 0};
  for (const BodyState& end : ends) {
    if (end.carrier < 0) continue;
    round = std::max(round, movers[end.carrier].period());
    gap.things.push_back(movers[end.carrier].name());
  }
  double least_effort = infinity;
  for (int phase = 0; phase < phases; ++phase) {
    for (const int i : {0, 1}) {
      if (ends[i].carrier >= 0) outlines[i] = outline_at(ends[i], ends[1 - i], round * phase / phases);
    }
    const double rise = outlines[1].bounds.max.y - outlines[0].bounds.max.y;
    const double width = outlines[0].distance_to(outlines[1]);
    if (width + 2 * std::max(0.0, rise) >= least_effort) continue;
    least_effort = width + 2 * std::max(0.0, rise);
    const Vec3 near = nearest_on_outline(outlines[0].outline, outlines[1].bounds.centre());
    const Vec3 far = nearest_on_outline(outlines[1].outline, near);
    const Vec3 carried = ends[0].carrier >= 0 ? movers[ends[0].carrier].lent_velocity() : Vec3{};
    Body thrown = body;
    thrown.speed = top_run_speed(body) + carried.x;
    gap.limit = rise > highest_ledge(body) ? Limit::Ledge : Limit::Gap;
    gap.position = horizontal(gap.limit == Limit::Gap ? lerp(near, far, 0.5) : far) + up(outlines[0].bounds.max.y);
    gap.measured = gap.limit == Limit::Gap ? width : rise;
    gap.needed = gap.limit == Limit::Gap ? widest_gap(thrown, rise) : highest_ledge(body);
  }
  for (const int i : {0, 1}) {
    if (ends[i].carrier < 0) gap.contacts = twice(outlines[i].outline.front());
  }
  return gap;
}

bool is_at_mover(RunPart hop) { return hop.front().carrier >= 0 || hop.back().carrier >= 0; }

// Keeps the hop's obstacle if it is of this kind. A hop on one mover has none.
void measure_at_mover(const CharacterController& controller, RunPart hop, const Body& body, Limit limit,
                      std::optional<Obstacle>& hardest) {
  if (hop.front().carrier == hop.back().carrier) return;
  if (const Obstacle obstacle = gap_at_mover(controller, hop, body); obstacle.limit == limit)
    keep_harder(hardest, obstacle);
}

}  // namespace

std::optional<Obstacle> measure_ledge(const CharacterController& controller, RunPart stretch, const Body& body) {
  std::optional<Obstacle> highest;
  measure_at_media(controller, stretch, body, highest);
  for_each_hop(stretch, [&](RunPart hop) {
    if (is_at_mover(hop)) return measure_at_mover(controller, hop, body, Limit::Ledge, highest);
    const double base = hop.front().ground;
    const BodyState& end = hop.back();
    // It may have cleared a wall on the way, or have touched its target in the air.
    Vec3 top = horizontal(end.feet) + up(end.is_standing() ? end.ground : end.feet.y);
    // Over ground that is too high by itself, the rest of the hop is no part of the obstacle.
    if (const auto [floor, height] = ground_below(controller, top, base + highest_ledge(body));
        !end.is_standing() && floor != nullptr && height > base + highest_ledge(body))
      top.y = height;
    bool is_at_rim = false;
    for_each_sample(hop, [&](const Vec3& feet, const BodyState&) {
      const Capsule foot{sample_pitch_m, 2 * sample_pitch_m};
      Box below = foot.bounds_at(feet);
      below.min.y = std::min(top.y - height_tolerance_m, below.max.y);
      for (const Triangle* triangle : solids_in(controller, below)) {
        const BlockedHeights blocked = blocked_heights(*triangle, foot, feet.x, feet.z);
        const double to_beat = top.y + (is_at_rim ? height_tolerance_m : -height_tolerance_m);
        if (!blocked.any() || blocked.high > feet.y + sample_pitch_m || blocked.rest_point.y <= to_beat) continue;
        top = blocked.rest_point;
        is_at_rim = true;
      }
    });
    const std::optional<Vec3> first = first_ledge_under(controller, hop, base + highest_ledge(body));
    if (first && horizontal_distance(*first, top) > ledge_depth_m) top = *first;
    Obstacle ledge{Limit::Ledge, horizontal(top) + up(base), top.y - base, highest_ledge(body)};
    if (ledge.measured <= 0) return;
    ledge.contacts = ground_at(controller, top);
    ledge.ends_in_air = !end.is_standing() && top == end.feet;
    keep_harder(highest, ledge);
  });
  return highest;
}

std::optional<Obstacle> measure_slope(const CharacterController& controller, RunPart stretch, const Body& body) {
  const Capsule capsule = capsule_of(controller.body());
  std::optional<Obstacle> steepest;
  for (const BodyState& state : stretch) {
    if (!state.is_standing()) continue;
    for (const Triangle* triangle : solids_in(controller, capsule.bounds_at(state.feet).grown(height_tolerance_m))) {
      const BlockedHeights blocked = resting_heights(*triangle, capsule, state.feet.x, state.feet.z);
      if (!blocked.rests_on_face || std::abs(blocked.high - state.feet.y) > height_tolerance_m) continue;
      const double slope = degrees(std::acos(std::min(1.0, std::abs(triangle->normal.y))));
      keep_harder(steepest, {Limit::Slope, blocked.rest_point, slope, body.max_slope, twice(blocked.rest_point)});
    }
  }
  return steepest;
}

std::optional<Obstacle> measure_gap(const CharacterController& controller, RunPart stretch, const Body& body) {
  std::optional<Obstacle> widest;
  for_each_hop(stretch, [&](RunPart hop) {
    if (hop.size() <= 2) return;
    if (is_at_mover(hop)) return measure_at_mover(controller, hop, body, Limit::Gap, widest);
    const Vec3& from = hop.front().feet;
    const Vec3& to = hop.back().feet;
    const bool has_landed = hop.back().is_standing();
    // A run that touches its target in the air may be over the far side already.
    const auto [floor, height] = ground_below(controller, to, to.y - highest_rise(body) - body.step);
    std::optional<Obstacle> gap;
    if (has_landed || floor != nullptr) gap = gap_under(controller, hop, has_landed ? hop.back().ground : height, body);
    if (!has_landed && !(gap && gap->margin() < 0))
      gap = {Limit::Gap, from, horizontal_distance(from, to),
             jump_range(body, std::min(to.y - from.y, highest_rise(body)))};
    if (gap) keep_harder(widest, *gap);
  });
  return widest;
}

std::optional<Obstacle> measure_drop(const CharacterController& controller, RunPart stretch, const Body& body) {
  std::optional<Obstacle> deepest;
  for_each_hop(stretch, [&](RunPart hop) {
    // A run that ends in the air would have landed on what is below.
    const BodyState& end = hop.back();
    const auto [floor, height] = ground_below(controller, end.feet + up(body.step), end.feet.y - body.height);
    const double drop = hop.front().ground - (end.is_standing() ? end.ground : floor != nullptr ? height : end.feet.y);
    const Vec3 brink = horizontal(hop.front().feet) + up(hop.front().ground);
    if (drop > 0) keep_harder(deepest, {Limit::Drop, brink, drop, survivable_drop(body), ground_at(controller, brink)});
  });
  return deepest;
}

}  // namespace levelproof
