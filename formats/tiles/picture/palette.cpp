#include "formats/tiles/picture/palette.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "level/geometry.h"

namespace levelproof {
namespace {

// 16 bits for each of red, green and blue.
using PixelKey = std::uint64_t;
constexpr PixelKey transparent_key = ~PixelKey{0};

constexpr std::size_t most_distinct_colours = 20000;
// A picture with no more colours than this has no blended edges.
constexpr std::size_t most_flat_colours = 16;
constexpr std::size_t most_drawn_colours = 200;
// Differences of colour are in shares of a channel's range.
constexpr double same_colour_difference = 0.12;
constexpr double clear_contrast = 0.25;
constexpr double edge_contrast = 0.5;
constexpr int edge_reach_px = 2;
// Shares of a picture's pixels.
constexpr double least_main_share = 0.5;
constexpr double least_second_share = 0.04;
constexpr double most_spot_share = 0.1;
constexpr double most_gentle_share = 0.005;

struct ColourCount {
  PixelKey key;
  double share;
};

PixelKey key_of(const PngPixels& picture, std::size_t pixel) {
  if (picture.is_transparent(pixel)) return transparent_key;
  PixelKey key = 0;
  for (int channel = 0; channel < 3; ++channel)
    key = key << 16U | static_cast<PixelKey>(picture.colour(pixel, channel) * (picture.bits == 8 ? 257 : 1));
  return key;
}

// Transparency lies far from every colour.
Vec3 rgb_of(PixelKey key) {
  if (key == transparent_key) return {3, 3, 3};
  const auto channel = [&](unsigned shift) { return static_cast<double>(key >> shift & 0xFFFFU) / 0xFFFF; };
  return {channel(32), channel(16), channel(0)};
}

double largest_part(const Vec3& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

DrawnColour drawn_colour_of(PixelKey key) {
  if (key == transparent_key) return {"transparent"};
  const auto channel = [&](unsigned shift) { return static_cast<int>(key >> shift & 0xFFU); };
  return {fmt::format("#{:02x}{:02x}{:02x}", channel(40), channel(24), channel(8)), channel(40), channel(24),
          channel(8)};
}

// A bit for each channel that stands out, so that all shades of red are alike. 0 for a grey.
unsigned hue_of(const Vec3& rgb) {
  const auto [least, most] = std::minmax({rgb.x, rgb.y, rgb.z});
  if (most - least <= same_colour_difference) return 0;
  const auto bit = [middle = (least + most) / 2](double value) { return value > middle ? 1U : 0U; };
  return bit(rgb.x) << 2U | bit(rgb.y) << 1U | bit(rgb.z);
}

// The commonest first. Empty if there are too many for a drawing.
std::vector<ColourCount> colour_counts_of(const PngPixels& picture) {
  std::unordered_map<PixelKey, double> counts;
  for (std::size_t pixel = 0; pixel < picture.count(); ++pixel) {
    ++counts[key_of(picture, pixel)];
    if (counts.size() > most_distinct_colours) return {};
  }
  std::vector<ColourCount> sorted;
  sorted.reserve(counts.size());
  for (const auto& [key, count] : counts) sorted.push_back({key, count / static_cast<double>(picture.count())});
  std::ranges::sort(sorted, {}, [](const ColourCount& colour) { return std::pair(-colour.share, colour.key); });
  return sorted;
}

class Palette {
 public:
  Palette(const PngPixels& picture, std::vector<ColourCount> counts) : picture_(picture), counts_(std::move(counts)) {
    const auto stands_out = [&](const ColourCount& colour) {
      return largest_part(rgb_of(colour.key) - rgb_of(counts_[0].key)) >= clear_contrast;
    };
    const auto second = std::ranges::find_if(counts_, stands_out);
    main_ = {counts_[0], second == counts_.end() ? counts_[1] : *second};
    const auto lightness = [](const ColourCount& colour) { return dot(rgb_of(colour.key), {0.3, 0.59, 0.11}); };
    if (lightness(main_[0]) > lightness(main_[1])) std::swap(main_[0], main_[1]);
    for (const ColourCount& colour : counts_) {
      if (is_blend(colour.key)) blends_.push_back(colour);
    }
  }

  [[nodiscard]] bool is_drawing() const {
    // Terrain is what 16 bits are for.
    if (counts_.size() == 2) return picture_.bits == 8 || contrast() >= edge_contrast;
    const auto has_hue = [](const ColourCount& colour) { return hue_of(rgb_of(colour.key)) != 0; };
    if (contrast() < clear_contrast) return false;
    if (counts_.size() <= most_flat_colours && std::ranges::any_of(counts_, has_hue)) return true;
    double others = 0;
    for (const ColourCount& colour : counts_) others += is_mix(colour.key) ? 0 : colour.share;
    if (contrast() < edge_contrast || main_[0].share + main_[1].share < least_main_share || others > most_spot_share ||
        side_share(0) < least_second_share || side_share(1) < least_second_share)
      return false;
    return has_grey_spots() || gentle_share() <= most_gentle_share;
  }

  [[nodiscard]] Drawing drawing(const std::set<std::string>& named) const {
    Drawing drawing{.columns = picture_.columns,
                    .rows = picture_.rows,
                    .colours = {drawn_colour_of(main_[0].key), drawn_colour_of(main_[1].key)},
                    .is_faint = contrast() < clear_contrast};
    std::unordered_map<PixelKey, std::uint8_t> indices{{main_[0].key, 0}, {main_[1].key, 1}};
    std::map<PixelKey, std::uint8_t> groups;
    const bool are_blends_edges =
        !has_grey_spots() && (counts_.size() > most_flat_colours || gentle_share() <= most_gentle_share);
    for (const auto& [key, share] : counts_) {
      if (indices.contains(key)) continue;
      const bool is_named = named.contains(drawn_colour_of(key).name) && groups.size() < most_drawn_colours;
      if (!is_named && is_mix(key) && (!is_blend(key) || are_blends_edges)) {
        indices[key] = mix_of(key) < 0.5 ? 0 : 1;
        continue;
      }
      // Shades of a hue are one colour with blended edges. Its bits lie above those of any pixel's key.
      const bool is_own = is_named || key == transparent_key || counts_.size() <= most_flat_colours;
      const auto [group, is_new] =
          groups.try_emplace(is_own ? key : PixelKey{hue_of(rgb_of(key)) + 1} << 48U, drawing.colours.size());
      if (is_new) drawing.colours.push_back(drawn_colour_of(key));
      indices[key] = group->second;
    }
    drawing.pixels.resize(picture_.count());
    for (std::size_t pixel = 0; pixel < picture_.count(); ++pixel)
      drawing.pixels[pixel] = indices.at(key_of(picture_, pixel));
    return drawing;
  }

 private:
  [[nodiscard]] Vec3 span() const { return rgb_of(main_[1].key) - rgb_of(main_[0].key); }
  [[nodiscard]] double contrast() const { return largest_part(span()); }
  // From 0 for the first main colour to 1 for the second.
  [[nodiscard]] double mix_of(PixelKey key) const {
    return std::clamp(dot(rgb_of(key) - rgb_of(main_[0].key), span()) / dot(span(), span()), 0.0, 1.0);
  }
  // Transparency blends by alpha, and not by colour.
  [[nodiscard]] bool is_mix(PixelKey key) const {
    const double mix = main_[1].key == transparent_key && key != transparent_key ? 0 : mix_of(key);
    return largest_part(rgb_of(key) - rgb_of(main_[0].key) - span() * mix) <= same_colour_difference;
  }
  [[nodiscard]] bool is_blend(PixelKey key) const {
    return is_mix(key) && std::abs(mix_of(key) - 0.5) < 0.5 - same_colour_difference;
  }
  [[nodiscard]] double side_share(int side) const {
    double share = 0;
    for (const ColourCount& colour : counts_) share += (mix_of(colour.key) < 0.5) == (side == 0) ? colour.share : 0;
    return share;
  }
  // One or two greys between black and white are drawn on purpose. Blended edges have more.
  [[nodiscard]] bool has_grey_spots() const {
    double share = 0;
    for (const ColourCount& blend : blends_) share += blend.share;
    return blends_.size() <= 2 && share <= most_spot_share;
  }

  [[nodiscard]] bool is_at_edge(int column, int row) const {
    double least = 1;
    double most = 0;
    for (int z = std::max(row - edge_reach_px, 0); z <= std::min(row + edge_reach_px, picture_.rows - 1); ++z) {
      for (int x = std::max(column - edge_reach_px, 0); x <= std::min(column + edge_reach_px, picture_.columns - 1);
           ++x) {
        const double mix = mix_of(key_of(picture_, static_cast<std::size_t>(z) * picture_.columns + x));
        least = std::min(least, mix);
        most = std::max(most, mix);
      }
    }
    return most - least >= edge_contrast;
  }

  // The share of pixels that blend the main colours away from any edge, as a slope of terrain does.
  [[nodiscard]] double gentle_share() const {
    double count = 0;
    for (std::size_t pixel = 0; pixel < picture_.count() && !blends_.empty(); ++pixel) {
      const auto column = static_cast<int>(pixel % picture_.columns);
      const auto row = static_cast<int>(pixel / picture_.columns);
      count += is_blend(key_of(picture_, pixel)) && !is_at_edge(column, row) ? 1 : 0;
    }
    return count / static_cast<double>(picture_.count());
  }

  const PngPixels& picture_;
  std::vector<ColourCount> counts_;
  std::array<ColourCount, 2> main_{};
  std::vector<ColourCount> blends_;
};

}  // namespace

std::optional<Drawing> drawing_in(const PngPixels& picture, const std::set<std::string>& named) {
  std::vector<ColourCount> counts = colour_counts_of(picture);
  if (counts.size() < 2) return std::nullopt;
  const bool has_named = !named.empty() && std::ranges::any_of(counts, [&](const ColourCount& colour) {
    return named.contains(drawn_colour_of(colour.key).name);
  });
  const Palette palette(picture, std::move(counts));
  return has_named || palette.is_drawing() ? std::optional(palette.drawing(named)) : std::nullopt;
}

}  // namespace levelproof
