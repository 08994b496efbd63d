#include "agents/creatures/crawler.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr int max_pushes = 4;
constexpr double skin_m = 1e-4;
// It feels the ground this far beyond its ends, so it has begun to rear up when it gets to a step.
constexpr double feeler_m = 0.04;
constexpr double fallen_out_depth_m = 1;
constexpr double probe_radius_m = 0.02;
constexpr int settling_rounds = 3;
constexpr Vec3 kept_margin_m{0.7, 0.3, 0.7};

// The corners of a triangle as the body sees them: x is ahead of it, z to its left, and y is the height.
using Corners = std::array<Vec3, 3>;

Corners seen_from(const Triangle& triangle, const Vec3& centre, const Vec3& ahead) {
  const auto local = [&](const Vec3& corner) {
    return Vec3{dot(corner - centre, ahead), corner.y, dot(corner - centre, left_of(ahead))};
  };
  return {local(triangle.corners[0]), local(triangle.corners[1]), local(triangle.corners[2])};
}

// Narrows the shares of a line to those at which one of its coordinates is within `half` of zero.
bool clip(double from, double to, double half, Heights& shares) {
  if (from == to) return std::abs(from) <= half;
  const auto [first, last] = std::minmax({(-half - from) / (to - from), (half - from) / (to - from)});
  shares = {std::max(shares.low, first), std::min(shares.high, last)};
  return shares.low <= shares.high;
}

// The highest point of a triangle over the body's rectangle, or -infinity. It is on an edge of one or the other.
double top_over(const Triangle& triangle, const Vec3& centre, const Vec3& ahead, double half_length,
                double half_width) {
  const Corners corners = seen_from(triangle, centre, ahead);
  double top = -infinity;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3& from = corners[edge];
    const Vec3& to = corners[(edge + 1) % 3];
    Heights shares{0, 1};
    if (clip(from.x, to.x, half_length, shares) && clip(from.z, to.z, half_width, shares))
      top = std::max(top, from.y + (to.y - from.y) * (to.y > from.y ? shares.high : shares.low));
  }
  for (int corner = 0; corner < 4 && top < triangle.bounds.max.y && triangle.normal.y != 0; ++corner) {
    const Vec3 point = centre + ahead * (corner < 2 ? half_length : -half_length) +
                       left_of(ahead) * (corner % 2 == 0 ? half_width : -half_width);
    double height = 0;
    if (height_at(triangle, point.x, point.z, height)) top = std::max(top, height);
  }
  return top;
}

// The ends of the line in which a triangle meets the upright plane through the body, within `half` of its middle.
std::optional<std::array<Vec3, 2>> section_of(const Corners& corners, double half) {
  std::array<Vec3, 2> ends;
  std::size_t count = 0;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3& from = corners[edge];
    const Vec3& to = corners[(edge + 1) % 3];
    if ((from.z > 0) != (to.z > 0)) ends[count++] = lerp(from, to, from.z / (from.z - to.z));
  }
  Heights shares{0, 1};
  assert(count == 0 || count == 2);
  if (count == 0 || !clip(ends[0].x, ends[1].x, half, shares)) return std::nullopt;
  return std::array{lerp(ends[0], ends[1], shares.low), lerp(ends[0], ends[1], shares.high)};
}

}  // namespace

Crawler::Crawler(const Environment& environment)
    : world_(environment.world),
      doors_(environment.doors),
      body_(environment.body),
      footing_(body_),
      steepest_gradient_(std::tan(radians(body_.max_slope))),
      near_(environment.world, environment.doors, kept_margin_m) {}

Cuboid Crawler::box_of(const CrawlerState& state) const {
  const Vec3 ahead = heading_of(state.heading);
  const Vec3 back = normalized(up(1) - state.gradient);
  const Vec3 forward = normalized(ahead + up(dot(state.gradient, ahead)));
  return {state.feet + back * (body_.height / 2),
          {forward, back, cross(back, forward)},
          {length_of(body_) / 2, body_.height / 2, body_.radius}};
}

// Most ticks are spent where nothing is near but the level floor that it lies on.
bool Crawler::is_on_open_floor(const CrawlerState& state, const Vec3& feet) {
  if (state.gradient != Vec3{} || state.fall_speed > 0) return false;
  const double range = outer_radius_of(body_) + feeler_m;
  bool is_held = false;
  for (const Triangle* triangle :
       near_.in({feet - Vec3{range, height_tolerance_m, range}, feet + Vec3{range, body_.height, range}})) {
    if (triangle->kills || triangle->bounds.max.y > feet.y + 2 * contact_tolerance_m) return false;
    double height = 0;
    is_held = is_held || (triangle->is_level() && height_at(*triangle, feet.x, feet.z, height));
  }
  return is_held;
}

// Whatever rises no higher than `highest` under the body is something to get onto.
void Crawler::look_under(const CrawlerState& state, double highest) {
  ++sweeps_;
  under_.supports.clear();
  under_.walls.clear();
  under_.ground = -infinity;
  const double range = outer_radius_of(body_) + body_.height * std::min(1.0, length(state.gradient) + 0.2) + feeler_m;
  const double depth = body_.step + range * steepest_gradient_ + state.fall_speed * 2 * tick_s;
  const Box box{state.feet - Vec3{range, depth, range},
                state.feet + Vec3{range, body_.height + range + body_.step, range}};
  const Vec3 ahead = heading_of(state.heading);
  for (const Triangle* triangle : near_.in(box)) {
    const bool is_walkable = footing_.is_walkable(*triangle);
    // A slope goes on rising as the body moves, which is no step.
    const double slope_rise =
        is_walkable && !triangle->is_level() ? 2 * body_.speed * tick_s * gradient_of(triangle->normal.y) : 0;
    const double limit = std::max(highest, highest - body_.step + slope_rise);
    bool is_support = !triangle->kills && triangle->bounds.max.y <= limit;
    const bool may_raise_ground =
        std::min(triangle->bounds.max.y, is_walkable ? infinity : state.ground) > under_.ground;
    if (!triangle->kills && (is_support ? may_raise_ground : triangle->bounds.min.y <= limit)) {
      const double top = top_over(*triangle, state.feet, ahead, length_of(body_) / 2 - skin_m, body_.radius - skin_m);
      is_support = is_support || (std::isfinite(top) && top <= limit);
      if (is_support) under_.ground = std::max(under_.ground, is_walkable ? top : std::min(top, state.ground));
    }
    (is_support ? under_.supports : under_.walls).push_back(triangle);
  }
}

// A plank over the ground along this line rests on the edge of its upper hull that lies under its middle.
double Crawler::slope_along(const CrawlerState& state, const Vec3& direction, double half) const {
  constexpr std::size_t max_points = 32;
  std::array<std::pair<double, double>, max_points> points;
  std::size_t count = 0;
  const double lowest = under_.ground - body_.step - 2 * half * steepest_gradient_;
  for (const Triangle* triangle : under_.supports) {
    if (!footing_.is_walkable(*triangle)) continue;
    const auto ends = section_of(seen_from(*triangle, state.feet, direction), half + feeler_m);
    for (std::size_t i = 0; ends && i < ends->size() && count < max_points; ++i) {
      if ((*ends)[i].y >= lowest) points[count++] = {(*ends)[i].x, (*ends)[i].y};
    }
  }
  std::pair<double, double> highest{-infinity, 0};
  for (std::size_t behind = 0; behind < count; ++behind) {
    const auto [from, from_height] = points[behind];
    for (std::size_t before = 0; before < count && from < -feeler_m; ++before) {
      const auto [to, to_height] = points[before];
      if (to <= feeler_m) continue;
      const double slope = (to_height - from_height) / (to - from);
      highest = std::max(highest, {from_height - slope * from, slope});
    }
  }
  return highest.second;
}

Vec3 Crawler::resting_gradient(const CrawlerState& state) const {
  constexpr double min_gradient = 1e-4;
  const Vec3 ahead = heading_of(state.heading);
  const Vec3 gradient = ahead * slope_along(state, ahead, length_of(body_) / 2) +
                        left_of(ahead) * slope_along(state, left_of(ahead), body_.radius);
  return length(gradient) < min_gradient ? Vec3{} : clamp_length(gradient, steepest_gradient_);
}

double Crawler::resting_height(const CrawlerState& state) const {
  const Cuboid box = box_of(state);
  const Box bounds = box.bounds();
  const Box column = bounds.grown({0, infinity, 0});
  const Vec3& back = box.axes[1];
  double lift = -infinity;
  for (const Triangle* triangle : under_.supports) {
    if (triangle->bounds.max.y - bounds.min.y <= lift || !triangle->bounds.overlaps(column)) continue;
    // Nothing lifts the box by more than its highest corner would lift the plane of the belly.
    const auto& [a, b, c] = triangle->corners;
    if (std::max({dot(a - state.feet, back), dot(b - state.feet, back), dot(c - state.feet, back)}) <=
        (lift + contact_tolerance_m) * back.y)
      continue;
    if (const std::optional<Heights> lifts = overlapping_lifts(*triangle, box)) lift = std::max(lift, lifts->high);
  }
  return state.feet.y + lift + contact_tolerance_m;
}

// The longest of the pushes is taken first, because it usually frees the box of the seams in the same wall too.
std::optional<Vec3> Crawler::push_out(const CrawlerState& state) {
  const Cuboid box = box_of(state);
  const Box bounds = box.bounds();
  std::optional<Vec3> longest;
  for (const Triangle* triangle : under_.walls) {
    if (!triangle->bounds.overlaps(bounds)) continue;
    const std::optional<Vec3> push = horizontal_push_out(*triangle, box);
    if (!push || (longest && length_squared(*push) <= length_squared(*longest))) continue;
    longest = push;
    if (!footing_.is_walkable(*triangle)) last_wall_ = normalized(horizontal(triangle->normal));
  }
  return longest;
}

void Crawler::sink(const CrawlerState& from, CrawlerState& to, double rest) const {
  const bool is_held = from.fall_speed == 0 && under_.ground >= from.ground - body_.step - height_tolerance_m -
                                                                    2 * body_.speed * tick_s * steepest_gradient_;
  to.fall_speed = is_held ? 0 : from.fall_speed + body_.gravity * tick_s;
  to.take_off = from.fall_speed == 0 ? from.ground : from.take_off;
  to.feet.y = std::max(rest, from.feet.y - (is_held ? body_.speed * steepest_gradient_ : to.fall_speed) * tick_s);
  to.ground = is_held || to.feet.y == rest ? under_.ground : std::min(from.ground, to.feet.y);
  if (to.feet.y == rest && !is_held) {
    to.fall_speed = 0;
    if (to.take_off - to.ground > body_.max_drop + height_tolerance_m) to.fate = Fate::Killed;
  }
  if (to.feet.y < world_.bounds().min.y - fallen_out_depth_m) to.fate = Fate::FellOut;
}

// Raises and tilts the body a little, without moving it horizontally.
std::optional<CrawlerState> Crawler::raised(CrawlerState state, const Vec3& gradient) {
  state.feet.y += body_.speed * tick_s;
  look_under(state, state.ground + body_.step + height_tolerance_m);
  for (const Vec3& lean : {gradient, Vec3(state.gradient)}) {
    state.gradient = lean;
    if (resting_height(state) <= state.feet.y + contact_tolerance_m && !push_out(state)) return state;
  }
  return std::nullopt;
}

std::optional<CrawlerState> Crawler::moved(const CrawlerState& from, CrawlerState to, bool leans) {
  const double stride = body_.speed * tick_s;
  const double highest = from.ground + (from.fall_speed > 0 ? 0 : body_.step) + height_tolerance_m;
  for (int push = 0; push < max_pushes; ++push) {
    to.feet.y = from.feet.y;
    to.ground = from.ground;
    look_under(to, highest);
    if (push == 0 && leans)
      to.gradient += clamp_length(resting_gradient(to) - from.gradient, radians(body_.turn_rate) * tick_s);
    const double rest = resting_height(to);
    if (rest > from.feet.y + stride * std::max(1.0, steepest_gradient_) + height_tolerance_m) {
      to.feet.y = rest;
      if (!push_out(to)) return raised(from, to.gradient);
    } else {
      sink(from, to, rest);
    }
    const std::optional<Vec3> out = push_out(to);
    if (!out) return to;
    if (length(*out) > 2 * stride) break;
    to.feet += *out + normalized(*out) * skin_m;
    if (horizontal_distance(to.feet, from.feet) > 1.25 * stride) break;
  }
  return std::nullopt;
}

std::optional<CrawlerState> Crawler::step(const CrawlerState& state, const Vec3& motion, double turn, bool may_drop) {
  CrawlerState next = state;
  next.feet += motion;
  next.heading += turn;
  if (is_on_open_floor(state, next.feet)) {
    next.ground = next.feet.y;
    return next;
  }
  // Under a low ceiling it may have to stay as it lies.
  for (const bool leans : {true, false}) {
    const std::optional<CrawlerState> result = moved(state, next, leans);
    if (result) return may_drop || result->fall_speed == 0 || state.fall_speed > 0 ? result : std::nullopt;
  }
  return std::nullopt;
}

std::optional<CrawlerState> Crawler::settle(const Vec3& point, double heading) {
  Body probe = body_;
  probe.radius = probe_radius_m;
  probe.height = 2 * probe_radius_m;
  const std::optional<BodyState> floor = CharacterController(world_, doors_, probe).settle(point);
  if (!floor || !floor->is_standing()) return std::nullopt;
  CrawlerState state{.feet = floor->feet, .heading = heading, .ground = floor->ground};
  // On a slope or a stair, the ground under its upper end is several steps above that under its middle.
  for (int round = 0; round < settling_rounds; ++round) {
    look_under(state, state.ground + body_.step + height_tolerance_m);
    state.ground = std::max(state.ground, under_.ground);
    if (round == 0 && under_.ground < floor->ground - height_tolerance_m)
      state.ground += outer_radius_of(body_) * steepest_gradient_;
  }
  for (const Vec3& gradient : {resting_gradient(state), Vec3{}}) {
    state.gradient = gradient;
    state.feet.y = resting_height(state);
    if (!std::isfinite(state.feet.y)) break;
    state.ground = under_.ground;
    if (!push_out(state)) return state;
  }
  return std::nullopt;
}

}  // namespace levelproof
