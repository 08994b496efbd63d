#include "sim/navigation/water_and_ladders.h"

namespace levelproof {
namespace {

std::optional<Heights> heights_in(const Medium& medium, const Body& body, const Vec3& point, double spread) {
  const auto [low, high] = medium.heights_for(body, point, spread);
  return low <= high && medium.speed_of(body) > 0 ? std::optional(Heights{low, high}) : std::nullopt;
}

// From the bottom up, and apart.
std::vector<Heights> afloat_heights(const Zones& zones, const Body& body, const Square& square) {
  std::vector<Heights> each;
  for (const Medium& medium : zones.media()) {
    if (const auto heights = heights_in(medium, body, square.centre, square.half_diagonal())) each.push_back(*heights);
  }
  std::ranges::sort(each, {}, &Heights::low);
  std::vector<Heights> joined;
  for (const Heights& heights : each) {
    if (joined.empty() || heights.low > joined.back().high) joined.push_back(heights);
    joined.back().high = std::max(joined.back().high, heights.high);
  }
  return joined;
}

}  // namespace

bool has_shore(const Zones& zones, const Body& body, const Square& square) {
  const double half = square.size / 2;
  const std::array<Vec3, 4> corners{{{-half, 0, -half}, {half, 0, -half}, {half, 0, half}, {-half, 0, half}}};
  return std::ranges::any_of(zones.media(), [&](const Medium& medium) {
    const auto holds_at = [&](const Vec3& corner) {
      return heights_in(medium, body, square.centre + corner, 0).has_value();
    };
    return heights_in(medium, body, square.centre, square.half_diagonal()) && !std::ranges::all_of(corners, holds_at);
  });
}

std::vector<Foothold> afloat_footholds(const Zones& zones, const Body& body, const Square& square,
                                       std::span<const Span> spans) {
  std::vector<Foothold> footholds;
  for (const Heights& heights : afloat_heights(zones, body, square)) {
    for (int span = 0; span < std::ssize(spans); ++span) {
      const auto low = static_cast<float>(std::max(heights.low, spans[span].low));
      const auto high = static_cast<float>(std::min(heights.high, spans[span].high));
      if (low <= high) footholds.push_back({low, high, low, high, low, span, -1, false, false, true});
    }
  }
  return footholds;
}

}  // namespace levelproof
