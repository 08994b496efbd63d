#include "agents/character/target.h"

#include <cassert>

#include "sim/collision/shadows.h"
#include "sim/navigation/space_grid.h"

namespace levelproof {
namespace {

// Feet on a floor are in a region that stands on it, and not in one that lies under it.
constexpr double sole_m = 0.01;

// The height above the feet of the point that must be inside the target's region.
double probe_height(const Target& target, const Body& body) { return target.is_for_feet ? sole_m : body.height / 2; }

bool sees(const CharacterController& controller, const Vec3& eye, const Vec3& point) {
  return sees_marker(controller.world(), controller.world_state(), eye, point);
}

// How far above or below its axis the body reaches, `aside` from it. `range` is the furthest that can be.
double leeway_of(const Target& target, const Body& body, double range, double aside) {
  if (!target.drum) return std::sqrt(square(range) - square(aside));
  const double beyond = std::max(0.0, aside - target.drum->radius);
  return body.radius +
         target.drum->stretch * std::sqrt(std::max(0.0, square(range - target.drum->radius) - square(beyond)));
}

// As `leeway_of`, for a body anywhere in the square. Nothing if the point is out of its reach.
std::optional<double> leeway_from(const Square& area, const Target& target, const Body& body, const Vec3& point) {
  const double corners = is_box(body) ? body.radius : 0;
  const double reach = body.radius - corners + body.reach + height_tolerance_m;
  const double aside = horizontal_distance(clamp_to({area.centre, area.size + 2 * corners}, point), point);
  if (aside > reach) return std::nullopt;
  return leeway_of(target, body, reach, aside) + corners;
}

bool is_within_reach(const Target& target, const Body& body, const Capsule& capsule, const Vec3& feet,
                     const Vec3& point) {
  if (capsule.is_box) return capsule.bounds_at(feet).gap_squared({point, point}) <= square(body.reach);
  const Vec3 nearest = capsule.axis_point(feet, point.y);
  const double range = body.radius + body.reach;
  return length_squared(horizontal(nearest - point)) <= square(range) &&
         std::abs(nearest.y - point.y) <= leeway_of(target, body, range, horizontal_distance(nearest, point));
}

bool touches_as(const Capsule& capsule, const Target& target, const CharacterController& controller,
                const BodyState& state) {
  if (!target.faces.empty()) {
    const auto sinks_into = [&](const Triangle& face) {
      return nearest_contact(face, capsule, state.feet).gap < -height_tolerance_m;
    };
    return target.region->bounds().overlaps(capsule.bounds_at(state.feet)) &&
           (target.region->contains(state.feet + up(capsule.height / 2)) ||
            std::ranges::any_of(target.faces, sinks_into));
  }
  if (target.region) return target.region->contains(state.feet + up(probe_height(target, controller.body())));
  const Vec3 eye = capsule.axis_point(state.feet, infinity);
  return std::ranges::any_of(target.points, [&](const Vec3& point) {
    if (target.range > 0)
      return state.is_standing() && distance(eye, point) <= target.range && sees(controller, eye, point);
    return is_within_reach(target, controller.body(), capsule, state.feet, point) &&
           (sees(controller, capsule.axis_point(state.feet, point.y), point) || sees(controller, eye, point));
  });
}

std::optional<Heights> heights_for_face(const Triangle& face, bool ends_spans, const Body& body, const Square& area,
                                        const Span& span) {
  // Where a face ends the spans, as a launcher's do, it is enough to come up to it.
  const double depth = ends_spans ? -height_tolerance_m : height_tolerance_m;
  const Heights heights{std::max(span.low, face.bounds.min.y - (ends_spans ? min_height(body) : body.height)),
                        std::min(span.high, face.bounds.max.y - depth)};
  const double radius = body.radius + (ends_spans ? height_tolerance_m : 0);
  const bool is_near =
      is_box(body)
          ? blocked_heights(face, {radius + area.size / 2, body.height, true}, area.centre.x, area.centre.z).any()
          : horizontal_distance(nearest_on_triangle_xz(face, area.centre), area.centre) < radius + area.half_diagonal();
  return is_near && heights.low <= heights.high ? std::optional(heights) : std::nullopt;
}

std::optional<Heights> heights_for_point(const Target& target, const Vec3& point, const CharacterController& controller,
                                         const Square& area, const Span& span) {
  const Body& body = controller.body();
  const double reach = body.radius + body.reach + height_tolerance_m;
  const std::optional<double> leeway = leeway_from(area, target, body, point);
  if (!leeway) return std::nullopt;
  const double head = body.height - body.radius;
  const double low = std::max(span.low, point.y - *leeway - head);
  const double high = std::min(span.high, point.y + *leeway - body.radius);
  if (low > high) return std::nullopt;

  const Box eyes{horizontal(clamp_to(area, point - Vec3{reach, 0, reach})) + up(low + body.radius),
                 horizontal(clamp_to(area, point + Vec3{reach, 0, reach})) + up(high + head)};
  const std::optional<double> eye = lowest_eye_on(controller.world(), controller.world_state(), eyes, point);
  return eye ? std::optional(Heights{std::max(low, *eye - head), high}) : std::nullopt;
}

}  // namespace

Target Target::of(const Marker& marker) {
  if (!marker.zone.triangles.empty() && marker.kind != MarkerKind::Trigger)
    return {{bounds_of(marker.zone).centre()}, ConvexRegion(marker.zone), triangles_of(marker.zone)};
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
  if (is_for_feet) return region->point_inside_near(from);
  if (points.empty()) return region ? region->bounds().centre() : from;
  return *std::ranges::min_element(points, {}, [&](const Vec3& point) { return distance(point, from); });
}

bool touches(const Target& target, const CharacterController& controller, const BodyState& state) {
  assert(target.faces.empty() || target.region);
  if (target.is_void()) return state.fate == Fate::FellOut || (target.is_death && state.fate == Fate::Killed);
  if (target.launcher >= 0) return state.launcher == target.launcher;
  if (target.mover >= 0) return state.is_alive() && state.carrier == target.mover;
  const Body& body = controller.body();
  // A fall that can only end in death gets the body nowhere.
  if (!state.is_alive() || state.ground - state.feet.y > survivable_drop(body) + height_tolerance_m) return false;
  const Capsule lowest = capsule_of(body);
  if (touches_as(lowest, target, controller, state)) return true;
  return lowest.height < body.height &&
         touches_as({body.radius, body.height, lowest.is_box}, target, controller, state) &&
         posture_at(controller.world(), controller.world_state(), body, state.feet).height == body.height;
}

std::optional<Heights> touch_heights(const Triangle& face, const Body& body, const Square& square, const Span& span) {
  return heights_for_face(face, true, body, square, span);
}

std::optional<Heights> touch_heights(const Target& target, const CharacterController& controller, const Square& square,
                                     const Span& span) {
  Heights heights{infinity, -infinity};
  const auto add = [&](const std::optional<Heights>& more) {
    if (more && more->low <= more->high)
      heights = {std::min(heights.low, more->low), std::max(heights.high, more->high)};
  };
  const Body& body = controller.body();
  if (target.mover >= 0) {
    // Any contact counts, since a mover also pushes.
    const double range = capsule_of(body).outer_radius() + mantle_stride(body) + square.half_diagonal();
    for (const SweptPrism& prism : controller.world().movers()[target.mover].sweeps()) {
      const Heights touching = overlap(
          {span.low, span.high},
          {prism.bounds.min.y - std::max(body.height, body.mantle_height), prism.bounds.max.y + height_tolerance_m});
      if (prism.bounds.grown({range, infinity, range}).contains(square.centre) &&
          prism.distance_to(square.centre) <= range)
        add(touching);
    }
    return heights.low <= heights.high ? std::optional(heights) : std::nullopt;
  }
  if (target.region && target.launcher < 0) {
    const auto [bottom, top] = target.region->heights_at(square.centre, square.half_diagonal());
    const double probe = probe_height(target, body);
    add(Heights{std::max(span.low, bottom - probe), std::min(span.high, top - probe)});
  }
  for (const Triangle& face : target.faces) add(heights_for_face(face, target.launcher >= 0, body, square, span));
  for (const Vec3& point : target.points) {
    if (target.faces.empty()) add(heights_for_point(target, point, controller, square, span));
  }
  return heights.low <= heights.high ? std::optional(heights) : std::nullopt;
}

}  // namespace levelproof
