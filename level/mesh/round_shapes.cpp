#include "level/mesh/round_shapes.h"

namespace levelproof {
namespace {

constexpr double tolerance_m = 0.01;
constexpr int min_sides = 12;
constexpr int max_sides = 64;
constexpr double quarter_turn = std::numbers::pi / 2;

struct LatheRing {
  double radius;
  double y;
};

// Revolves a profile about the y axis. The rings run upwards, and begin and end on the axis.
Shape revolve(const std::vector<LatheRing>& rings, std::uint32_t sides) {
  Shape shape;
  for (const LatheRing& ring : rings) {
    for (std::uint32_t side = 0; side < sides; ++side) {
      const double angle = 4 * quarter_turn * side / sides;
      shape.vertices.push_back({ring.radius * std::sin(angle), ring.y, ring.radius * std::cos(angle)});
    }
  }
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::vector<Vec3>& at = shape.vertices;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) shape.triangles.push_back({a, b, c});
  };
  for (std::uint32_t here = 0; here + sides < shape.vertices.size(); ++here) {
    const std::uint32_t next = here - here % sides + (here + 1) % sides;
    add(here, next, next + sides);
    add(here, next + sides, here + sides);
  }
  return shape;
}

void add_arc(std::vector<LatheRing>& rings, const LatheRing& ball, double from, double to, int sides) {
  const int steps = std::max(1, static_cast<int>(std::ceil((to - from) / quarter_turn * sides / 4)));
  for (int step = 0; step <= steps; ++step) {
    const double latitude = std::lerp(from, to, static_cast<double>(step) / steps);
    const double radius = std::abs(latitude) < quarter_turn ? ball.radius * std::cos(latitude) : 0;
    rings.push_back({radius, ball.y + ball.radius * std::sin(latitude)});
  }
}

}  // namespace

// The centre of a sphere's facet lies about r (pi / sides)^2 below the true surface.
int sides_for(double radius_m) {
  const double needed = std::numbers::pi * std::sqrt(radius_m / tolerance_m);
  if (!(needed < max_sides)) return max_sides;
  return std::max(min_sides, 4 * static_cast<int>(std::ceil(needed / 4)));
}

int max_triangle_count(const RoundShape& round, int sides) { return sides * (round.has_round_caps ? sides + 4 : 4); }

Shape mesh_of(const RoundShape& round, int sides) {
  const LatheRing bottom{round.bottom_radius, -round.length / 2};
  const LatheRing top{round.top_radius, round.length / 2};
  if (!round.has_round_caps) return revolve({{0, bottom.y}, bottom, top, {0, top.y}}, sides);
  // The latitude at which the side is tangent to both spheres. At a pole, one sphere contains the other.
  const double taper = bottom.radius - top.radius;
  const double touch = taper == 0 ? 0 : std::asin(std::clamp(taper / round.length, -1.0, 1.0));
  std::vector<LatheRing> rings;
  if (touch > -quarter_turn) add_arc(rings, bottom, -quarter_turn, touch, sides);
  if (touch < quarter_turn) add_arc(rings, top, touch, quarter_turn, sides);
  return revolve(rings, sides);
}

}  // namespace levelproof
