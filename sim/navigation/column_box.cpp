// These are the parts of ColumnBuilder for a box-shaped body. Its sides are parallel to the square's, so a box that is
// one square wider overlaps exactly what the real one overlaps somewhere in the square.
#include <utility>

#include "sim/navigation/column.h"

namespace levelproof {
namespace {

// A convex part of a square, about its centre. Each of the seven cuts that it gets adds one corner at most.
class Patch {
 public:
  explicit Patch(double half) : corners_{{{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}}} {}

  // Keeps what is no further than `limit` along the direction.
  void cut(const Vec3& direction, double limit) {
    const auto whole = corners_;
    const std::size_t count = std::exchange(count_, 0);
    for (std::size_t i = 0; i < count && count_ + 2 <= corners_.size(); ++i) {
      const Vec3& next = whole[(i + 1) % count];
      const double beyond = dot(direction, whole[i]) - limit;
      const double next_beyond = dot(direction, next) - limit;
      if (beyond <= 0) corners_[count_++] = whole[i];
      if ((beyond <= 0) != (next_beyond <= 0))
        corners_[count_++] = lerp(whole[i], next, beyond / (beyond - next_beyond));
    }
  }

  [[nodiscard]] std::span<const Vec3> corners() const { return {corners_.data(), count_}; }

 private:
  std::array<Vec3, 16> corners_;
  std::size_t count_ = 4;
};

// Where in the square a box of this half width lies over some of the triangle.
Patch patch_over(const Triangle& triangle, const Square& square, double half_width) {
  Patch patch(square.size / 2);
  const auto cut = [&](const Vec3& direction) {
    double furthest = -infinity;
    for (const Vec3& corner : triangle.corners) furthest = std::max(furthest, dot(direction, corner - square.centre));
    patch.cut(direction, furthest + half_width * (std::abs(direction.x) + std::abs(direction.z)));
  };
  for (const Vec3& direction : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) cut(direction);
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
    if (along.x != 0 && along.z != 0) cut(Vec3{-along.z, 0, along.x} * (triangle.normal.y < 0 ? -1 : 1));
  }
  return patch;
}

}  // namespace

void ColumnBuilder::measure_somewhere_for_box(Obstacle& obstacle) const {
  const Capsule wider{capsule_.radius + square_.size / 2 + column_slack_m, capsule_.height, true};
  const BlockedHeights wide = blocked_heights(*obstacle.triangle, wider, square_.centre.x, square_.centre.z);
  obstacle.somewhere = {wide.low, wide.high};
  obstacle.contact_y = wide.high;
}

// `part` is the obstacle's triangle, or one of its edges or corners. A flat base is as high as what carries it.
void ColumnBuilder::add_box_support(const Obstacle& obstacle, const Span& span, const Triangle& part) {
  Heights under{obstacle.somewhere.low + capsule_.height, obstacle.somewhere.high};
  if (&part != obstacle.triangle) under = {part.bounds.min.y, std::min(under.high, part.bounds.max.y)};
  const Heights feet{std::max({span.low, obstacle.everywhere.high, under.low - column_slack_m}),
                     std::min(span.high, under.high + column_slack_m)};
  if (feet.low > feet.high) return;
  const bool is_floor = &part == obstacle.triangle && feet.low <= span.low + height_tolerance_m;
  if (!is_floor && is_buried_for_box(part, feet)) return;
  const auto low = static_cast<float>(feet.low);
  const auto high = static_cast<float>(feet.high);
  keep({.ground_low = low, .ground_high = high, .feet_low = low, .feet_high = high, .landing = low});
}

// Whether one triangle blocks those heights wherever the box is over the part. Every seam of a wall is such a ledge,
// and no square is small enough to show that it has no width.
bool ColumnBuilder::is_buried_for_box(const Triangle& part, Heights feet) const {
  const Patch patch = patch_over(part, square_, capsule_.radius - column_slack_m);
  return patch.corners().empty() || std::ranges::any_of(obstacles_, [&](const Obstacle& other) {
           return other.somewhere.low < feet.low && other.somewhere.high > feet.high &&
                  std::ranges::all_of(patch.corners(), [&](const Vec3& offset) {
                    const Vec3 point = square_.centre + offset;
                    const BlockedHeights blocked =
                        blocked_heights(*other.triangle, capsule_, point.x, point.z, -contact_tolerance_m);
                    return blocked.low < feet.low && blocked.high > feet.high;
                  });
         });
}

}  // namespace levelproof
