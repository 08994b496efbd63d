#include "agents/reach/cone_bound.h"

#include "sim/navigation/span_flood.h"

namespace levelproof {
namespace {

// A path by the eight neighbours is up to 1.0824 times as long as the straight line.
constexpr double chamfer_share = 0.92;
constexpr double squares_per_span = 2;
constexpr double steepest_cone = 2;

// A steep face pushes a falling body aside, but it still loses as much height as on the steepest ground.
std::array<double, 3> gradients_for(const Body& body) {
  const double steepest = std::min(steepest_cone, std::tan(radians(body.max_slope)));
  return {steepest / 4, steepest / 2, steepest};
}

std::vector<bool> open_from(const SpaceGrid& grid, std::span<const int> spans) {
  SpanFlood flood(grid);
  for (const int span : spans) flood.open(span);
  while (flood.next()) {
  }
  return flood.is_open();
}

}  // namespace

ConeBound::ConeBound(const SpaceGrid& grid, const Body& body, std::span<const UnreachedTarget> unreached_targets,
                     std::span<const int> spans)
    : grid_(grid), gradients_(gradients_for(body)), is_open_(open_from(grid, spans)) {
  const Square& whole = grid.cells().front().square;
  corner_ = whole.centre - Vec3{whole.size / 2, 0, whole.size / 2};
  const double affordable = std::sqrt(squares_per_span * static_cast<double>(grid.spans().size()));
  side_ = static_cast<int>(std::ceil(std::min(affordable, whole.size / grid.base_size())));
  pitch_ = whole.size / side_;
  ConeHeights none{};
  none.fill(static_cast<float>(infinity));
  heights_.assign(static_cast<std::size_t>(side_) * side_, none);
  for (const UnreachedTarget& unreached : unreached_targets) {
    if (is_open_[unreached.span]) add_cone(grid.cell_of_span(unreached.span).square, unreached.height);
  }
  sweep(1);
  sweep(-1);
}

int ConeBound::index_of(double offset) const { return std::clamp(static_cast<int>(offset / pitch_), 0, side_ - 1); }

void ConeBound::add_cone(const Square& square, double height) {
  const Vec3 middle = square.centre - corner_;
  const double half = square.size / 2 - height_tolerance_m;
  for (int row = index_of(middle.z - half); row <= index_of(middle.z + half); ++row) {
    for (int column = index_of(middle.x - half); column <= index_of(middle.x + half); ++column) {
      for (float& cone : heights_[row * side_ + column]) cone = std::min(cone, static_cast<float>(height));
    }
  }
}

// One of the two passes of a chamfer distance (Borgefors, 1986).
void ConeBound::sweep(int direction) {
  const auto lower = [&](int at, int column, int row, double steps) {
    if (column < 0 || column >= side_ || row < 0 || row >= side_) return;
    for (std::size_t cone = 0; cone < cone_count; ++cone) {
      const auto rise = static_cast<float>(gradients_[cone] * steps * pitch_ * chamfer_share);
      heights_[at][cone] = std::min(heights_[at][cone], heights_[row * side_ + column][cone] + rise);
    }
  };
  const int first = direction > 0 ? 0 : side_ - 1;
  for (int row = first; row >= 0 && row < side_; row += direction) {
    for (int column = first; column >= 0 && column < side_; column += direction) {
      const int at = row * side_ + column;
      lower(at, column - direction, row, 1);
      lower(at, column, row - direction, 1);
      lower(at, column - 1, row - direction, std::numbers::sqrt2);
      lower(at, column + 1, row - direction, std::numbers::sqrt2);
    }
  }
}

bool ConeBound::may_reach_a_target(const JumpArcRules& rules, const JumpArc& arc) const {
  if (!is_open_[arc.span]) return true;
  const Square& square = grid_.cell_of_span(arc.span).square;
  const Vec3 middle = square.centre - corner_;
  const ConeHeights& heights = heights_[index_of(middle.z) * side_ + index_of(middle.x)];
  // The body may be anywhere in its cell, and neither it nor an unreached target is at the middle of a square.
  const double leeway = square.half_diagonal() + pitch_ * std::numbers::sqrt2;
  for (std::size_t cone = 0; cone < cone_count; ++cone) {
    if (rules.bounding_line(arc, gradients_[cone]) + gradients_[cone] * leeway < heights[cone]) return false;
  }
  return true;
}

}  // namespace levelproof
