#include "metrics/findings/obstacle.h"

#include <fmt/format.h>

#include "level/positions.h"
#include "metrics/findings/objects.h"

namespace levelproof {
namespace {

constexpr double sample_pitch_m = 0.02;
// A stretch is padded by this many ticks at each end, because a component reaches into the mouth of an opening.
constexpr std::size_t stretch_margin_ticks = 6;
// Two walls make an opening if their normals are within 45 degrees of opposite.
constexpr double opposite_walls = -0.7;
constexpr double min_eased_step_m = 0.1;
constexpr double min_radius_m = 0.04;
constexpr double steepest_slope_deg = 85;
constexpr int edge_alternations = 30;
constexpr int max_sidesteps = 24;
constexpr std::ptrdiff_t course_ticks = 12;
constexpr double steepest_ground_normal_y = 0.1;
constexpr double tallest_prop_m = 3;
constexpr double ledge_depth_m = 0.8;
// A gap that is crossed aslant seems wider than it is, by up to this factor.
constexpr double too_wide = 1.2;

using Stretch = std::span<const BodyState>;

std::vector<const Triangle*> solids_in(const CharacterController& controller, const Box& box) {
  std::vector<const Triangle*> found;
  controller.world().gather(box, controller.world_state(), found);
  std::erase_if(found, [](const Triangle* triangle) { return triangle->kills; });
  return found;
}

// Calls `visit(feet, state before)` at a fine pitch along the stretch.
template <typename Visit>
void for_each_sample(Stretch stretch, const Visit& visit) {
  for (std::size_t i = 1; i < stretch.size(); ++i) {
    const int count = static_cast<int>(travelled(stretch[i - 1], stretch[i]) / sample_pitch_m) + 1;
    for (int k = 0; k < count; ++k) visit(lerp(stretch[i - 1].feet, stretch[i].feet, 1.0 * k / count), stretch[i - 1]);
  }
}

// Calls `visit(hop)` for each run of states from one footing to the next, or to the end. A hop that a pad, a
// teleporter, water or a ladder has helped says nothing about the body's own limits.
template <typename Visit>
void for_each_hop(Stretch stretch, const Visit& visit) {
  std::size_t from = 0;
  for (std::size_t i = 1; i < stretch.size(); ++i) {
    if (!stretch[i].is_standing() && i + 1 < stretch.size()) continue;
    const Stretch hop = stretch.subspan(from, i - from + 1);
    if (std::ranges::none_of(hop, [](const BodyState& s) { return s.launcher >= 0 || s.is_afloat(); })) visit(hop);
    from = i;
  }
}

std::array<Vec3, 2> twice(const Vec3& point) { return {point, point}; }

void keep_harder(std::optional<Obstacle>& hardest, const Obstacle& obstacle) {
  if (!hardest || obstacle.margin() < hardest->margin() - 1e-6) hardest = obstacle;
}

// The highest surface straight below `point`, down to `lowest`.
std::pair<const Triangle*, double> ground_below(const CharacterController& controller, const Vec3& point,
                                                double lowest) {
  std::pair<const Triangle*, double> ground{nullptr, lowest};
  for (const Triangle* triangle : solids_in(controller, {{point.x, lowest, point.z}, point})) {
    double height = 0;
    if (height_at(*triangle, point.x, point.z, height) && height <= point.y && height >= ground.second)
      ground = {triangle, height};
  }
  return ground;
}

struct GroundPoint {
  const Triangle* triangle;
  Vec3 point;
};

// The nearest point of the ground at that height, for a body that may stand on its edge with its middle beyond it.
std::optional<GroundPoint> ground_near(const CharacterController& controller, const Vec3& point) {
  std::optional<GroundPoint> nearest;
  for (const Triangle* triangle : solids_in(controller, Box{point, point}.grown(2 * controller.body().radius))) {
    const Vec3 other = nearest_point(*triangle, point);
    const bool is_ground =
        std::abs(triangle->normal.y) > steepest_ground_normal_y && other.y > point.y - sample_pitch_m;
    if (is_ground && (!nearest || distance(other, point) < distance(nearest->point, point)))
      nearest = {triangle, other};
  }
  return nearest;
}

std::array<Vec3, 2> ground_at(const CharacterController& controller, const Vec3& point) {
  const std::optional<GroundPoint> ground = ground_near(controller, point);
  return twice(ground ? ground->point : point);
}

std::optional<Obstacle> measure_width(const CharacterController& controller, Stretch stretch, const Body& body) {
  // A line through the part of the body that is at its full width.
  const double inset = std::min(body.radius, min_height(controller.body()) / 2);
  const Capsule axis{0, min_height(controller.body()) - 2 * inset};
  std::optional<Obstacle> narrowest;
  for_each_sample(stretch, [&](const Vec3& feet, const BodyState&) {
    const Vec3 base = feet + up(inset);
    std::vector<Contact> walls;
    for (const Triangle* triangle :
         solids_in(controller, axis.bounds_at(base).grown({3 * body.radius, 0, 3 * body.radius}))) {
      const Contact contact = nearest_contact(*triangle, axis, base);
      if (std::abs(contact.normal.y) < 0.5) walls.push_back(contact);
    }
    std::ranges::stable_sort(walls, {}, &Contact::gap);
    const auto facing =
        std::ranges::find_if(walls, [&](const Contact& c) { return dot(c.normal, walls[0].normal) < opposite_walls; });
    if (facing == walls.end()) return;
    const Vec3 middle = horizontal(lerp(walls[0].point, facing->point, 0.5)) + up(feet.y);
    keep_harder(narrowest,
                {Limit::Width, middle, walls[0].gap + facing->gap, 2 * body.radius, {{walls[0].point, facing->point}}});
  });
  return narrowest;
}

// The headroom over `floor`, up to where the controller's body, with its feet there, first meets something above.
Obstacle headroom_at(const CharacterController& controller, const Vec3& feet, double floor, const Body& body) {
  const Capsule capsule = capsule_of(controller.body());
  Box above = capsule.bounds_at(feet);
  above.max.y = feet.y + body.height + body.jump_height + body.step;
  Obstacle low{Limit::Headroom, horizontal(feet) + up(floor), infinity, min_height(body)};
  for (const Triangle* triangle : solids_in(controller, above)) {
    const BlockedHeights blocked = blocked_heights(*triangle, capsule, feet.x, feet.z, -sample_pitch_m);
    const double headroom = blocked.low - sample_pitch_m + capsule.height - floor;
    if (!blocked.any() || blocked.low < feet.y || headroom >= low.measured) continue;
    low.measured = headroom;
    low.contacts = twice(nearest_point(*triangle, low.position + up(headroom)));
  }
  return low;
}

// The height of the feet at which a flying body would come to rest there, as on the sill of a window.
double sill_under(const CharacterController& controller, const Vec3& feet, const Body& body) {
  const Capsule capsule = capsule_of(controller.body());
  Box below = capsule.bounds_at(feet);
  below.min.y -= body.height;
  double sill = below.min.y;
  for (const Triangle* triangle : solids_in(controller, below)) {
    const BlockedHeights blocked = blocked_heights(*triangle, capsule, feet.x, feet.z, -sample_pitch_m);
    if (blocked.any() && blocked.high <= feet.y) sill = std::max(sill, blocked.high + sample_pitch_m);
  }
  return sill;
}

// On the rim of a sill, a flier is not yet in the window.
bool is_perched(const Body& body, const BodyState& state) {
  return body.flies && state.ground > state.feet.y + height_tolerance_m;
}

// A route by the cells goes in zigzags, so one tick says little about where it leads.
Vec3 course_at(Stretch stretch, std::ptrdiff_t tick) {
  const Vec3& from = stretch[std::max<std::ptrdiff_t>(0, tick - course_ticks)].feet;
  const Vec3& to = stretch[std::min(std::ssize(stretch) - 1, tick + course_ticks)].feet;
  return normalized(horizontal(to - from));
}

// A short route hugs the side of an arch, but the arch is as high as its crown.
void climb_to_crown(const CharacterController& controller, const Vec3& heading, const Body& body, Obstacle& low) {
  CharacterController sidestepper = controller;
  const Vec3 start = low.position;
  for (const double side : {-1, 1}) {
    InputDriver driver(sidestepper, standing_at(start, start.y));
    for (int step = 1; step <= max_sidesteps; ++step) {
      if (!driver.walk_towards(start + left_of(heading) * (side * step * body.radius / 4),
                               InputDriver::Course::Straight))
        break;
      const Vec3& feet = driver.state().feet;
      const Obstacle here = headroom_at(controller, feet, feet.y, body);
      const double headroom = here.measured;
      if (!std::isfinite(headroom) || is_perched(body, driver.state()) || headroom < low.measured - height_tolerance_m)
        break;
      // A round head also gains room by leaving the lintel, which is no higher for that.
      if (ground_below(controller, feet + up(headroom + body.radius), feet.y + headroom / 2).first == nullptr) break;
      if (headroom > low.measured + height_tolerance_m) low = here;
    }
  }
}

// Whether the ground there stands on other ground, as a crate does.
bool is_on_a_prop(const CharacterController& controller, const Vec3& feet) {
  const Box below{feet - up(tallest_prop_m), feet - up(controller.body().radius)};
  return std::ranges::any_of(solids_in(controller, below), [&](const Triangle* triangle) {
    double height = 0;
    return triangle->normal.y > 0 && height_at(*triangle, feet.x, feet.z, height) &&
           below.contains(horizontal(feet) + up(height));
  });
}

std::optional<Obstacle> measure_headroom(const CharacterController& controller, Stretch stretch, const Body& body) {
  std::optional<Obstacle> lowest;
  std::optional<Obstacle> lowest_crown;
  for_each_sample(stretch, [&](const Vec3& feet, const BodyState& state) {
    const double floor = state.is_standing() ? feet.y
                         : state.mode == MovementMode::Flying || state.is_afloat()
                             ? sill_under(controller, feet, body)
                             : ground_below(controller, feet, std::min(feet.y, state.ground)).second;
    Obstacle low = headroom_at(controller, feet, floor, body);
    if (!std::isfinite(low.measured)) return;
    keep_harder(lowest, low);
    if (!state.is_standing() || is_perched(body, state) ||
        low.measured >= (lowest_crown ? lowest_crown->measured : min_height(body)))
      return;
    climb_to_crown(controller, course_at(stretch, &state - stretch.data()), body, low);
    // Where the route is aslant, a step aside can lead out from under the arch.
    if (low.margin() < 0) keep_harder(lowest_crown, low);
  });
  if (lowest_crown) lowest = lowest_crown;
  if (lowest && is_on_a_prop(controller, lowest->position))
    lowest->contacts->back() = ground_at(controller, lowest->position).front();
  return lowest;
}

// The rim of the first ground under the hop that lies above `height`. The hop may go on to a hill far behind it.
std::optional<Vec3> first_ledge_under(const CharacterController& controller, Stretch hop, double height) {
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
void measure_at_media(const CharacterController& controller, Stretch stretch, const Body& body,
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

std::optional<Obstacle> measure_ledge(const CharacterController& controller, Stretch stretch, const Body& body) {
  std::optional<Obstacle> highest;
  measure_at_media(controller, stretch, body, highest);
  for_each_hop(stretch, [&](Stretch hop) {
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
    if (top.y > base)
      keep_harder(highest, {Limit::Ledge, horizontal(top) + up(base), top.y - base, highest_ledge(body),
                            ground_at(controller, top)});
  });
  return highest;
}

std::optional<Obstacle> measure_slope(const CharacterController& controller, Stretch stretch, const Body& body) {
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

// The first piece of the hop with no ground under it that is too long, or else the longest, then shortened to the least
// distance between its two edges.
std::optional<Obstacle> gap_under(const CharacterController& controller, Stretch hop, double far_ground,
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

std::optional<Obstacle> measure_gap(const CharacterController& controller, Stretch stretch, const Body& body) {
  std::optional<Obstacle> widest;
  for_each_hop(stretch, [&](Stretch hop) {
    if (hop.size() <= 2) return;
    const Vec3& from = hop.front().feet;
    const Vec3& to = hop.back().feet;
    const bool has_landed = hop.back().is_standing();
    // A run that touches its target in the air may be over the far side already.
    const auto [floor, height] = ground_below(controller, to, to.y - body.jump_height - body.step);
    std::optional<Obstacle> gap;
    if (has_landed || floor != nullptr) gap = gap_under(controller, hop, has_landed ? hop.back().ground : height, body);
    if (!has_landed && !(gap && gap->margin() < 0))
      gap = {Limit::Gap, from, horizontal_distance(from, to),
             jump_range(body, std::min(to.y - from.y, body.jump_height))};
    if (gap) keep_harder(widest, *gap);
  });
  return widest;
}

std::optional<Obstacle> measure_drop(const CharacterController& controller, Stretch stretch, const Body& body) {
  std::optional<Obstacle> deepest;
  for_each_hop(stretch, [&](Stretch hop) {
    // A run that ends in the air would have landed on what is below.
    const BodyState& end = hop.back();
    const auto [floor, height] = ground_below(controller, end.feet + up(body.step), end.feet.y - body.height);
    const double drop = hop.front().ground - (end.is_standing() ? end.ground : floor != nullptr ? height : end.feet.y);
    const Vec3 brink = horizontal(hop.front().feet) + up(hop.front().ground);
    if (drop > 0) keep_harder(deepest, {Limit::Drop, brink, drop, body.max_drop, ground_at(controller, brink)});
  });
  return deepest;
}

struct LimitRules {
  CauseKind kind;
  bool needs_at_least;  // the body needs this much or more; otherwise it manages this much at most
  std::optional<Obstacle> (*measure)(const CharacterController&, Stretch, const Body&);
  std::string_view sentence;     // of the place, the size, the body and its limit
  std::string_view preposition;  // before the name of a single object
};

// In the order of Limit.
constexpr std::array<LimitRules, all_limits.size()> limit_rules{{
    {CauseKind::TooNarrow, true, measure_width, "the opening at {} is {} m wide, {} needs {} m", "in"},
    {CauseKind::TooLow, true, measure_headroom, "the headroom at {} is {} m, {} needs {} m", "under"},
    {CauseKind::TooHigh, false, measure_ledge, "the ledge at {} is {} m high, {} gets up {} m", "onto"},
    {CauseKind::TooSteep, false, measure_slope, "the slope at {} is {} degrees, {} climbs {}", "on"},
    {CauseKind::TooFar, false, measure_gap, "the gap at {} is {} m wide, {} clears {} m", "in"},
    {CauseKind::TooHigh, false, measure_drop, "the drop at {} is {} m, {} survives {} m", "from"},
}};

const LimitRules& rules_of(Limit limit) { return limit_rules.at(static_cast<std::size_t>(limit)); }

}  // namespace

double Obstacle::overrun_ratio() const {
  return rules_of(limit).needs_at_least ? needed / measured : measured / needed;
}

double Obstacle::margin() const { return rules_of(limit).needs_at_least ? measured - needed : needed - measured; }

Body with_relaxed_limit(Body body, Limit limit, double factor) {
  switch (limit) {
    case Limit::Width:
      body.radius = std::max(body.radius / factor, min_radius_m);
      break;
    case Limit::Headroom:
      (body.crouch_height > 0 ? body.crouch_height : body.height) =
          std::max(min_height(body) / factor, 2 * min_radius_m);
      if (!is_box(body)) body.radius = std::min(body.radius, min_height(body) / 2);
      break;
    case Limit::Ledge:
      if (body.jump_height > body.step) {
        body.jump_height *= factor;
      } else {
        body.step = std::max(body.step, min_eased_step_m) * factor;
      }
      break;
    case Limit::Slope:
      body.max_slope = std::min(body.max_slope * factor, steepest_slope_deg);
      break;
    case Limit::Gap:
      body.speed *= factor;
      body.air_acceleration *= factor;
      break;
    case Limit::Drop:
      body.max_drop = std::max(body.max_drop, body.step) * factor;
      break;
  }
  return body;
}

std::vector<Stretch> unproven_stretches(Stretch states, const ReachModel& model, const ComponentSet& known) {
  std::vector<int> components;
  std::size_t from = 0;
  for (const BodyState& state : states) {
    const int node = model.node_under(state);
    if (node >= 0 && known.has(node)) from = components.size();
    components.push_back(node < 0 ? -1 : model.graph().component_of(node));
  }
  // A flier may alight halfway through an opening, where it is not yet at its tightest.
  if (model.body().flies && from + 1 < states.size())
    return {states.subspan(from - std::min(from, stretch_margin_ticks))};
  std::vector<Stretch> stretches;
  for (std::size_t i = from + 1; i < states.size(); ++i) {
    const bool is_last = i + 1 == states.size();
    if (components[i] < 0 && !is_last) continue;
    if (components[i] != components[from] || is_last) {
      std::size_t first = from;
      std::size_t last = i;
      while (first > 0 && from - first < stretch_margin_ticks && states[first - 1].is_standing()) --first;
      while (last + 1 < states.size() && last - i < stretch_margin_ticks && states[last + 1].is_standing()) ++last;
      stretches.push_back(states.subspan(first, last - first + 1));
    }
    from = i;
  }
  return stretches;
}

std::optional<Obstacle> measure(Limit limit, const CharacterController& controller, Stretch stretch, const Body& body) {
  return rules_of(limit).measure(controller, stretch, body);
}

Cause cause_of(const Obstacle& obstacle, const Level& level, std::string_view body_name) {
  const LimitRules& rules = rules_of(obstacle.limit);
  Cause cause{rules.kind, obstacle.position, obstacle.measured, obstacle.needed};
  if (obstacle.contacts) cause.objects = objects_at(level, *obstacle.contacts);
  std::string place = format_position(level.frame, obstacle.position);
  if (!cause.objects.empty())
    place += fmt::format(", {} {},", cause.objects.size() > 1 ? "between" : rules.preposition,
                         fmt::join(cause.objects, " and "));
  std::string_view sentence = rules.sentence;
  std::string medium;
  if (obstacle.medium != nullptr) {
    medium = obstacle.medium->name;
    cause.objects.insert(cause.objects.begin(), medium);
    sentence = !obstacle.contacts          ? "{4} at {0} begins {1} m above the ground, {2} reaches up {3} m"
               : obstacle.medium->is_water ? "the rim at {0} is {1} m above the surface of {4}, {2} gets up {3} m"
                                           : "the ledge at {0} is {1} m above the top of {4}, {2} gets up {3} m";
  }
  // Two sizes that differ must not read the same.
  const int decimals = (obstacle.limit == Limit::Slope ? 1 : 2) + (std::abs(obstacle.margin()) < 0.01 ? 1 : 0);
  const auto shown = [&](double size) { return fmt::format("{:.{}f}", size, decimals); };
  cause.description =
      fmt::format(fmt::runtime(sentence), place, shown(obstacle.measured), body_name, shown(obstacle.needed), medium);
  return cause;
}

}  // namespace levelproof
