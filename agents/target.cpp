#include "agents/target.h"

#include "sim/space_grid.h"

namespace levelproof {
namespace {

constexpr double sight_gap_m = 0.02;
constexpr double finest_sight_pitch_m = 0.03;

bool sees(const Walker& walker, const Vec3& eye, const Vec3& point) {
  return sees_marker(walker.world(), walker.world_state(), eye, point);
}

// How far above or below its axis the body reaches, `aside` from it. `range` is the furthest that can be.
double leeway_of(const Target& target, const Body& body, double range, double aside) {
  if (!target.drum) return std::sqrt(square(range) - square(aside));
  const double beyond = std::max(0.0, aside - target.drum->radius);
  return body.radius +
         target.drum->stretch * std::sqrt(std::max(0.0, square(range - target.drum->radius) - square(beyond)));
}

// Calls `test` at even steps from `low` to `high`, both included, until it returns true.
template <typename Test>
bool any_sample(double low, double high, double pitch, const Test& test) {
  const int steps = std::max(1, static_cast<int>(std::ceil((high - low) / pitch - 1e-9)));
  for (int i = 0; i <= steps; ++i) {
    if (test(low + (high - low) * i / steps)) return true;
  }
  return false;
}

std::optional<Heights> heights_for_point(const Target& target, const Vec3& point, const Walker& walker,
                                         const Square& area, const Span& span) {
  const Body& body = walker.body();
  const double reach = body.radius + body.reach + height_tolerance_m;
  const double aside = horizontal_distance(clamp_to(area, point), point);
  if (aside > reach) return std::nullopt;
  const double leeway = leeway_of(target, body, reach, aside);
  const double head = body.height - body.radius;
  const double low = std::max(span.low, point.y - leeway - head);
  const double high = std::min(span.high, point.y + leeway - body.radius);
  if (low > high) return std::nullopt;

  const double pitch = std::max(finest_sight_pitch_m, std::min(area.size, body.radius / 2));
  const Vec3 from = clamp_to(area, point - Vec3{reach, 0, reach});
  const Vec3 to = clamp_to(area, point + Vec3{reach, 0, reach});
  double eye = 0;
  const bool is_seen = any_sample(low + body.radius, high + head, pitch, [&](double y) {
    eye = y;
    return any_sample(from.x, to.x, pitch, [&](double x) {
      return any_sample(from.z, to.z, pitch, [&](double z) { return sees(walker, {x, y, z}, point); });
    });
  });
  return is_seen ? std::optional(Heights{std::max(low, eye - pitch - head), high}) : std::nullopt;
}

}  // namespace

bool sees_marker(const World& world, const WorldState& state, const Vec3& eye, const Vec3& point) {
  const double apart = distance(eye, point);
  return apart <= sight_gap_m || world.in_sight(eye, lerp(point, eye, sight_gap_m / apart), state);
}

Target Target::of(const Marker& marker) {
  Target target{{marker.position}, std::nullopt};
  target.points.insert(target.points.end(), marker.outline.begin(), marker.outline.end());
  return target;
}

Box Target::bounds() const {
  Box box = region ? region->bounds() : Box{};
  for (const Vec3& point : points) box.add(point);
  return box;
}

Vec3 Target::aim_from(const Vec3& from) const {
  if (!faces.empty()) {
    const auto apart = [&](const Triangle& face) { return distance(nearest_point(face, from), from); };
    return nearest_point(*std::ranges::min_element(faces, {}, apart), from);
  }
  if (points.empty()) return region ? region->bounds().centre() : from;
  return *std::ranges::min_element(points, {}, [&](const Vec3& point) { return distance(point, from); });
}

bool touches(const Target& target, const Walker& walker, const BodyState& state) {
  if (target.is_void()) return state.fate == Fate::FellOut;
  const Body& body = walker.body();
  // A fall that can only end in death gets the body nowhere.
  if (!state.is_alive() || state.ground - state.feet.y > body.max_drop + height_tolerance_m) return false;
  if (!target.faces.empty()) {
    return std::ranges::any_of(target.faces, [&](const Triangle& face) {
      return nearest_contact(face, capsule_of(body), state.feet).gap < -height_tolerance_m;
    });
  }
  if (target.region) return target.region->contains(state.feet + up(body.height / 2));
  if (target.range > 0) {
    const Vec3 eye = capsule_of(body).axis_point(state.feet, infinity);
    return state.is_standing() && std::ranges::any_of(target.points, [&](const Vec3& point) {
             return distance(eye, point) <= target.range && sees(walker, eye, point);
           });
  }
  const Capsule capsule = capsule_of(body);
  return std::ranges::any_of(target.points, [&](const Vec3& point) {
    const Vec3 nearest = capsule.axis_point(state.feet, point.y);
    const double range = body.radius + body.reach;
    return length_squared(horizontal(nearest - point)) <= square(range) &&
           std::abs(nearest.y - point.y) <= leeway_of(target, body, range, horizontal_distance(nearest, point)) &&
           (sees(walker, nearest, point) || sees(walker, capsule.axis_point(state.feet, infinity), point));
  });
}

std::optional<Heights> touch_heights(const Target& target, const Walker& walker, const Square& square,
                                     const Span& span) {
  Heights heights{infinity, -infinity};
  const Body& body = walker.body();
  if (target.region && target.faces.empty()) {
    const auto [bottom, top] = target.region->heights_at(square.centre, square.half_diagonal());
    heights = {std::max(span.low, bottom - body.height / 2), std::min(span.high, top - body.height / 2)};
  }
  for (const Triangle& face : target.faces) {
    const Heights more{std::max(span.low, face.bounds.min.y - body.height),
                       std::min(span.high, face.bounds.max.y - height_tolerance_m)};
    const bool is_near =
        horizontal_distance(nearest_in_plan(face, square.centre), square.centre) < body.radius + square.half_diagonal();
    if (is_near && more.low <= more.high)
      heights = {std::min(heights.low, more.low), std::max(heights.high, more.high)};
  }
  for (const Vec3& point : target.points) {
    const std::optional<Heights> more = heights_for_point(target, point, walker, square, span);
    if (more) heights = {std::min(heights.low, more->low), std::max(heights.high, more->high)};
  }
  return heights.low <= heights.high ? std::optional(heights) : std::nullopt;
}

}  // namespace levelproof
