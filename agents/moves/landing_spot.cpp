#include "agents/moves/landing_spot.h"

namespace levelproof {
namespace {

constexpr int bearings = 16;
constexpr double pace_m = 0.02;
constexpr int edge_bisections = 5;
// Ground that changes by less than this, beyond what its slope explains, has no edge.
constexpr double min_edge_m = 0.01;
// Between a riser up and a riser down, a deeper one is a floor, and a narrower one only part of a slope.
constexpr double deepest_tread_m = 1;
constexpr double narrowest_tread_m = 0.12;
constexpr double centred_m = 0.003;
constexpr int max_shifts = 6;

Underfoot highest_of(const std::vector<const Triangle*>& triangles, const Vec3& point) {
  Underfoot highest;
  for (const Triangle* triangle : triangles) {
    double height = 0;
    if (height_at(*triangle, point.x, point.z, height) && height <= point.y && height > highest.height)
      highest = {triangle, height};
  }
  return highest;
}

// Where the ground ends along one bearing.
struct Edge {
  Vec3 heading{};
  double distance = infinity;
  double rise = -infinity;  // to the ground beyond, if that is within a step
};

using Edges = std::array<Edge, bearings>;

// The ground around one landing point.
class Patch {
 public:
  Patch(const CharacterController& controller, const Vec3& centre)
      : body_(controller.body()), footing_(body_), gradient_(std::tan(radians(body_.max_slope))) {
    const double range = std::max(deepest_tread_m, body_.radius);
    const Box box = Box{centre, centre}.grown({range, range * gradient_ + body_.step + min_edge_m, range});
    controller.world().gather(box, controller.world_state(), triangles_);
    std::erase_if(triangles_, [](const Triangle* triangle) { return triangle->normal.y == 0; });
    for (int i = 0; i < bearings; ++i)
      edges_[i] = edge_along(centre, heading_of(2 * std::numbers::pi * i / bearings), range);
  }

  [[nodiscard]] const Edges& edges() const { return edges_; }

 private:
  [[nodiscard]] bool carries(const Underfoot& surface) const {
    return surface.triangle != nullptr && !surface.triangle->kills && footing_.is_walkable(*surface.triangle);
  }

  [[nodiscard]] Edge edge_along(const Vec3& centre, const Vec3& heading, double range) const {
    double height = centre.y;
    const auto surface_at = [&](double along) {
      return highest_of(triangles_,
                        horizontal(centre + heading * along) + up(height + body_.step + height_tolerance_m));
    };
    const auto goes_on = [&](const Underfoot& surface) {
      const double slope = carries(surface) ? gradient_of(surface.triangle->normal.y) : 0;
      return carries(surface) && std::abs(surface.height - height) <= min_edge_m + pace_m * slope;
    };
    for (int pace = 0; pace * pace_m < range; ++pace) {
      double inside = pace * pace_m;
      double outside = inside + pace_m;
      if (const Underfoot next = surface_at(outside); goes_on(next)) {
        height = next.height;
        continue;
      }
      for (int i = 0; i < edge_bisections; ++i)
        (goes_on(surface_at((inside + outside) / 2)) ? inside : outside) = (inside + outside) / 2;
      // A riser may be slanted or bevelled.
      const Underfoot beyond = surface_at(outside + narrowest_tread_m / 2);
      const bool is_step = carries(beyond) && std::abs(beyond.height - height) <= body_.step + height_tolerance_m;
      return {heading, (inside + outside) / 2, is_step ? beyond.height - height : -infinity};
    }
    return {heading};
  }

  const Body& body_;
  Footing footing_;
  double gradient_;
  std::vector<const Triangle*> triangles_;
  Edges edges_{};
};

// The offset to the middle of the tread, if the point is on one. That middle halves any line from riser to riser.
std::optional<Vec3> offset_to_middle(const Edges& edges) {
  std::optional<Vec3> offset;
  double min_depth = deepest_tread_m;
  for (int i = 0; i < bearings / 2; ++i) {
    const Edge& ahead = edges[i];
    const Edge& behind = edges[i + bearings / 2];
    const bool is_stair = std::isfinite(ahead.rise) && std::isfinite(behind.rise) && ahead.rise * behind.rise < 0;
    if (!is_stair || ahead.distance + behind.distance > min_depth) continue;
    min_depth = ahead.distance + behind.distance;
    offset = ahead.heading * ((ahead.distance - behind.distance) / 2);
  }
  return min_depth < narrowest_tread_m ? std::nullopt : offset;
}

// How the landing point must shift next; zero if the body stands squarely.
Vec3 shift_for(const Edges& edges, double footprint) {
  const std::optional<Vec3> to_middle = offset_to_middle(edges);
  if (to_middle && length(*to_middle) > centred_m) return *to_middle;
  Edge nearest;
  for (const Edge& edge : edges) {
    const bool is_of_stair = to_middle && std::isfinite(edge.rise);
    if (!is_of_stair && edge.distance < nearest.distance) nearest = edge;
  }
  return nearest.distance < footprint ? nearest.heading * (nearest.distance - footprint - pace_m) : Vec3{};
}

// On a stair its round base may rest on the next nosing, or be pushed off that. It must stay over the same ground.
std::optional<BodyState> stand_on(CharacterController& controller, const Vec3& spot, bool is_tread) {
  const std::optional<BodyState> state = controller.settle(spot);
  if (!state || !state->is_standing()) return std::nullopt;
  if (horizontal_distance(state->feet, spot) > (is_tread ? controller.body().radius / 2 : centred_m))
    return std::nullopt;
  const Underfoot under = surface_below(controller, state->feet + up(height_tolerance_m));
  const bool is_over_it = std::abs(under.height - spot.y) <= min_edge_m;
  const bool rests_on_it = state->feet.y - spot.y <= controller.body().step + controller.body().radius;
  return is_over_it && rests_on_it ? state : std::nullopt;
}

}  // namespace

Underfoot surface_below(const CharacterController& controller, const Vec3& point) {
  std::vector<const Triangle*> triangles;
  controller.world().gather({{point.x, -infinity, point.z}, point}, controller.world_state(), triangles);
  return highest_of(triangles, point);
}

std::optional<BodyState> landing_spot_below(CharacterController& controller, const Vec3& point) {
  const Body& body = controller.body();
  Vec3 spot = point;
  for (int shifts = 0; shifts <= max_shifts; ++shifts) {
    const Underfoot surface = surface_below(controller, spot);
    if (surface.triangle == nullptr || surface.triangle->kills || !Footing(body).is_walkable(*surface.triangle)) break;
    spot.y = surface.height;
    const Patch patch(controller, spot);
    const Vec3 shift = shift_for(patch.edges(), body.radius);
    if (shift == Vec3{}) return stand_on(controller, spot, offset_to_middle(patch.edges()).has_value());
    spot += shift + up(length(shift) * std::tan(radians(body.max_slope)) + min_edge_m);
  }
  return std::nullopt;
}

}  // namespace levelproof
