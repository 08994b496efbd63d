#include "sim/collision/seams.h"

namespace levelproof {
namespace {

// What rounding to 32 bits leaves between two pieces that were made to meet, 2 km from the origin.
constexpr double crack_m = 3e-4;
// Where the ground's outline meets a seam at a slant, a line beside the seam leaves the ground this early.
constexpr double loose_end_m = 5e-3;

struct Part {
  double from;  // m along the line
  double to;
};

// Unit length, in plan.
Vec3 outwards_of(const Triangle& triangle, int edge) {
  const Vec3 aside = left_of(normalized(horizontal(triangle.edge_end(edge) - triangle.corners[edge])));
  return dot(aside, triangle.corners[(edge + 2) % 3] - triangle.corners[edge]) > 0 ? -aside : aside;
}

Part part_over(const Triangle& triangle, const Vec3& start, const Vec3& along) {
  Part part{-infinity, infinity};
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 outwards = outwards_of(triangle, edge);
    const double room = crack_m / 2 - dot(outwards, start - triangle.corners[edge]);
    const double rate = dot(outwards, along);
    if (rate > 0) part.to = std::min(part.to, room / rate);
    if (rate < 0) part.from = std::max(part.from, room / rate);
    if (rate == 0 && room < 0) return {0, -1};
  }
  return part;
}

}  // namespace

bool is_flush_seam(const TriangleIndex& index, const Triangle& triangle, int edge) {
  const Vec3 start = triangle.corners[edge] + outwards_of(triangle, edge) * crack_m;
  const Vec3 run = triangle.edge_end(edge) - triangle.corners[edge];
  if (length(run) < 4 * loose_end_m) return false;
  Box line{start, start};
  line.add(start + run);
  std::vector<const Triangle*> near;
  index.gather(line.grown(crack_m), near);
  std::vector<Part> parts;
  for (const Triangle* other : near) {
    if (other == &triangle || !other->is_level() || other->kills != triangle.kills) continue;
    const Part part = part_over(*other, start, normalized(run));
    if (part.from <= part.to) parts.push_back(part);
  }
  std::ranges::sort(parts, {}, &Part::from);
  double covered = loose_end_m;
  for (const Part& part : parts) covered = part.from <= covered ? std::max(covered, part.to) : covered;
  return covered >= length(run) - loose_end_m;
}

}  // namespace levelproof
