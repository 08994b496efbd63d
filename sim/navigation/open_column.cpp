#include "sim/navigation/open_column.h"

#include <utility>

namespace levelproof {
namespace {

// With more between a sheet's two planes, the spans over and under it could meet from one square to the next.
constexpr double max_unevenness_in_heights = 0.48;
// Covers the rounding of heights to 32 bits.
constexpr double sheet_slack_m = 2e-3;

}  // namespace

Slope OpenColumnBuilder::Sheet::slope(double shift) const {
  return {static_cast<float>(offsets.low + shift - sheet_slack_m),
          static_cast<float>(offsets.high + shift + sheet_slack_m), static_cast<float>(gradient().x),
          static_cast<float>(gradient().z)};
}

// How high the part of the triangle that is within reach lies over a plane through the centre.
Heights OpenColumnBuilder::offsets_of(const Triangle& triangle, const Vec3& gradient) const {
  const auto offset_of = [&](const Vec3& point) { return point.y - dot(gradient, point - square_.centre); };
  const auto& [a, b, c] = triangle.corners;
  const auto [low, high] = std::minmax({offset_of(a), offset_of(b), offset_of(c)});
  const Vec3 size = triangle.bounds.size();
  if (size.x + size.z < reach_) return {low, high};
  const Vec3 own = horizontal(triangle.normal) / -triangle.normal.y;
  const double middle = a.y + dot(own, square_.centre - a);
  const double spread = reach_ * (std::abs(own.x - gradient.x) + std::abs(own.z - gradient.z));
  return {std::clamp(middle - spread, low, high), std::clamp(middle + spread, low, high)};
}

// Triangles whose heights overlap count as one sheet.
void OpenColumnBuilder::find_sheets(std::span<const NearTriangle> near) {
  layers_.clear();
  heights_.clear();
  for (const NearTriangle& other : near) {
    const Heights heights = offsets_of(*other.triangle, {});
    layers_.add({heights.low - sheet_slack_m, heights.high + sheet_slack_m});
    heights_.push_back(heights.low);
  }
  sheets_.clear();
  for (const Heights& layer : layers_.ranges()) sheets_.push_back({layer});
  const auto sheet_of = [&](std::size_t index) -> Sheet& {
    return *std::ranges::find_if(sheets_, [&](const Sheet& sheet) { return heights_[index] <= sheet.heights.high; });
  };

  const Box reach = Box{square_.centre, square_.centre}.grown({reach_, infinity, reach_});
  for (std::size_t index = 0; index < near.size(); ++index) {
    const Triangle& triangle = *near[index].triangle;
    Sheet& sheet = sheet_of(index);
    const Vec3 size = triangle.bounds.clipped_to(reach).size();
    sheet.normals += triangle.normal * std::copysign(std::abs(size.x * size.z), triangle.normal.y);
    (triangle.kills ? sheet.kills : sheet.is_safe) = true;
    rest_on(triangle, sheet);
  }
  for (std::size_t index = 0; index < near.size(); ++index) {
    Sheet& sheet = sheet_of(index);
    if (sheet.under_centre != nullptr)
      sheet.offsets = hull_of(sheet.offsets, offsets_of(*near[index].triangle, sheet.gradient()));
  }
}

void OpenColumnBuilder::rest_on(const Triangle& triangle, Sheet& sheet) const {
  const Vec3& centre = square_.centre;
  if (!triangle.bounds.overlaps(Box{centre, centre}.grown({body_.radius, infinity, body_.radius}))) return;
  if (double height = 0; height_at(triangle, centre.x, centre.z, height)) sheet.under_centre = &triangle;
  if (triangle.bounds.max.y < sheet.rest.high - height_tolerance_m) return;
  const BlockedHeights rest = resting_heights(triangle, capsule_, centre.x, centre.z);
  if (rest.high < sheet.rest.high - contact_tolerance_m) return;
  sheet.faces_up = triangle.normal.y > 0 || (sheet.faces_up && rest.high < sheet.rest.high + contact_tolerance_m);
  if (rest.high <= sheet.rest.high) return;
  sheet.rest = rest;
  sheet.floor = &triangle;
}

// Returns false if the body may fit between the sheets in only a part of the square.
bool OpenColumnBuilder::add_span(const Sheet* below, const Sheet* above) {
  Span span{.tilt = static_cast<int>(column_.tilts.size())};
  Tilt tilt;
  if (below != nullptr) tilt.floor = below->slope(0);
  if (above != nullptr) tilt.ceiling = above->slope(-capsule_.height);
  if (below != nullptr && above != nullptr) {
    const Vec3 opening = above->gradient() - below->gradient();
    const double spread = reach_ * (std::abs(opening.x) + std::abs(opening.z));
    const double most = std::min(tilt.ceiling.high - tilt.floor.low + spread,
                                 above->heights.high - capsule_.height - below->heights.low);
    const double least = std::max(tilt.ceiling.low - tilt.floor.high - spread,
                                  above->heights.low - capsule_.height - below->heights.high);
    if (most < 0) return true;
    if (least < body_.radius) return false;
  }
  if (below != nullptr) span.low = below->heights.low;
  if (above != nullptr) span.high = above->heights.high - capsule_.height;
  span.clear_low = static_cast<float>(below != nullptr ? below->heights.high : -infinity);
  span.clear_high = static_cast<float>(above != nullptr ? above->heights.low - capsule_.height : infinity);
  span.rest = static_cast<float>(below != nullptr ? below->rest.high : -infinity);
  column_.spans.push_back(span);
  column_.tilts.push_back(tilt);
  if (below == nullptr || below->kills) return true;

  const auto low = static_cast<float>(span.low);
  column_.footholds.emplace_back(
      Foothold{low, span.clear_low, low, span.clear_low, low, span.tilt},
      Stance{below->rest.high, below->rest.rest_point, static_cast<float>(gradient_of(below->floor->normal.y)), true, 0,
             below->faces_up});
  return true;
}

const Column* OpenColumnBuilder::build(const Square& square, std::span<const NearTriangle> near) {
  square_ = square;
  reach_ = square.size / 2 + body_.radius + sheet_slack_m;
  find_sheets(near);
  const auto is_even = [&](const Sheet& sheet) {
    return sheet.under_centre != nullptr && sheet.kills != sheet.is_safe &&
           sheet.offsets.high - sheet.offsets.low <= max_unevenness_in_heights * capsule_.height;
  };
  if (!std::ranges::all_of(sheets_, is_even)) return nullptr;

  column_.clear();
  const Sheet* below = nullptr;
  for (const Sheet& sheet : sheets_) {
    if (!add_span(std::exchange(below, &sheet), &sheet)) return nullptr;
  }
  return add_span(below, nullptr) ? &column_ : nullptr;
}

}  // namespace levelproof
