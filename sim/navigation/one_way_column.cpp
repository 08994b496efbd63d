#include "sim/navigation/one_way_column.h"

#include "sim/collision/one_way.h"

namespace levelproof {
namespace {

// What the tops at one level make of the square.
struct Ledge {
  Heights feet;  // somewhere in the square
  double highest_contact;
  std::optional<std::pair<double, double>> at_centre{};  // the heights of the feet and of the contact
  bool is_all_over = false;
};

std::vector<Ledge> ledges_in(const Square& square, const Body& body, std::span<const Triangle* const> tops) {
  const Footing footing(body);
  const double overhang = edge_overhang(body);
  std::vector<Ledge> ledges;
  for (const Triangle* top : tops) {
    const std::optional<double> height = height_on(*top, body, square.centre, square.half_diagonal());
    if (!height || !footing.is_walkable(*top)) continue;
    const double leeway = (top->is_level() ? 0 : square.half_diagonal() * gradient_of(top->normal.y));
    // A large square has no edge of a top near it.
    const double sure_leeway = contact_tolerance_m - std::min(overhang, square.half_diagonal());
    const bool is_wide = square.half_diagonal() <= overhang || square.size > body.radius;
    const Heights feet{*height - leeway, std::min(*height + leeway, top->bounds.max.y)};
    Ledge& ledge = ledges.emplace_back(Ledge{feet, contact_on(*top, body, feet.high)});
    if (height_on(*top, body, square.centre)) ledge.at_centre = {*height, contact_on(*top, body, *height)};
    ledge.is_all_over = is_wide && height_on(*top, body, square.centre, sure_leeway);
  }
  std::ranges::sort(ledges, {}, [](const Ledge& ledge) { return ledge.feet.low; });
  std::vector<Ledge> merged;
  for (const Ledge& ledge : ledges) {
    if (merged.empty() || ledge.feet.low > merged.back().feet.high + height_tolerance_m) {
      merged.push_back(ledge);
      continue;
    }
    Ledge& last = merged.back();
    last = {hull_of(last.feet, ledge.feet), std::max(last.highest_contact, ledge.highest_contact),
            std::max(last.at_centre, ledge.at_centre), last.is_all_over || ledge.is_all_over};
  }
  return merged;
}

bool fits_at(const Vec3& feet, const Body& body, std::span<const NearTriangle> solids) {
  return std::ranges::none_of(solids, [&](const NearTriangle& solid) {
    const BlockedHeights blocked = resting_heights(*solid.triangle, capsule_of(body), feet.x, feet.z);
    return blocked.low < feet.y && blocked.high > feet.y - height_tolerance_m;
  });
}

// Returns whether it could: ground at about that height would belong to both parts.
bool cut_span(Column& column, int index, double height) {
  const auto straddles = [&](const auto& entry) {
    return entry.first.span == index && entry.first.feet_low < height && entry.first.feet_high >= height;
  };
  if (column.spans[index].low >= height - height_tolerance_m || std::ranges::any_of(column.footholds, straddles))
    return false;
  Span lower = column.spans[index];
  Span& upper = column.spans[index];
  upper.low = height;
  upper.clear_low = std::max(upper.clear_low, static_cast<float>(height));
  upper.rest = std::max(upper.rest, static_cast<float>(height));
  upper.has_steep_floor = false;
  lower.high = height - height_tolerance_m;
  lower.clear_high = std::min(lower.clear_high, static_cast<float>(lower.high));
  lower.opens_upward = true;
  column.spans.insert(column.spans.begin() + index, lower);
  for (auto& entry : column.footholds) {
    if (entry.first.span > index || (entry.first.span == index && entry.first.feet_low >= height)) ++entry.first.span;
  }
  return true;
}

}  // namespace

void add_one_way_tops(const Square& square, const Body& body, std::span<const Triangle* const> tops,
                      std::span<const NearTriangle> solids, Column& column) {
  constexpr std::uint8_t all_sides = 15;
  for (const Ledge& ledge : ledges_in(square, body, tops)) {
    const auto found = std::ranges::find_if(column.spans, [&](const Span& span) {
      return span.low <= ledge.feet.high + height_tolerance_m && ledge.feet.low <= span.high;
    });
    if (found == column.spans.end()) continue;
    int span = static_cast<int>(found - column.spans.begin());
    if (ledge.is_all_over && cut_span(column, span, ledge.feet.low - height_tolerance_m)) {
      ++span;
    } else if (column.spans[span].low < ledge.feet.low - 2 * height_tolerance_m) {
      // A fall through this span may end on the top.
      column.spans[span].clear_low = Tilt::far;
    }
    const auto low = static_cast<float>(ledge.feet.low - height_tolerance_m / 2);
    const auto high = static_cast<float>(ledge.feet.high + height_tolerance_m / 2);
    std::optional<Stance> stance;
    if (ledge.at_centre && fits_at(square.centre + up(ledge.at_centre->first), body, solids))
      stance = {ledge.at_centre->first, square.centre + up(ledge.at_centre->second), 0, true, all_sides, true};
    const auto ground_high = static_cast<float>(ledge.highest_contact + height_tolerance_m / 2);
    column.footholds.emplace_back(Foothold{low, ground_high, low, high, low, span}, stance);
  }
}

}  // namespace levelproof
