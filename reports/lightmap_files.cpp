#include "reports/lightmap_files.h"
#include "core/png.h"

namespace levelproof {
namespace {

using lightmap::Rgb;

constexpr int channels = 3;
constexpr double full_channel = 255;
// The few texels next to a lamp would otherwise leave the rest of the level with a handful of shades.
constexpr double usual_share = 0.995;
constexpr double max_over_usual = 2;

std::vector<double> peaks_of(const lightmap::Baked& baked) {
  std::vector<double> peaks;
  for (const std::vector<Rgb>& atlas : baked.atlases) {
    for (const Rgb& light : atlas) {
      if (light != Rgb{}) peaks.push_back(std::max({light.x, light.y, light.z}));
    }
  }
  return peaks;
}

std::uint8_t srgb_of(double linear) {
  const double share = std::clamp(linear, 0.0, 1.0);
  const double curved = share <= 0.0031308 ? 12.92 * share : 1.055 * std::pow(share, 1 / 2.4) - 0.055;
  return static_cast<std::uint8_t>(std::lround(curved * full_channel));
}

std::string png_of(const std::vector<Rgb>& atlas, const lightmap::AtlasSize& size, double white_lx) {
  std::vector<std::uint8_t> pixels;
  pixels.reserve(channels * atlas.size());
  for (const Rgb& light : atlas)
    pixels.insert(pixels.end(),
                  {srgb_of(light.x / white_lx), srgb_of(light.y / white_lx), srgb_of(light.z / white_lx)});
  return encode_png(size.width, size.height, channels, pixels);
}

MappedTriangle mapped(const Level& level, const lightmap::Layout& layout, const lightmap::Chart& chart,
                      const Face& face) {
  MappedTriangle triangle{chart.atlas};
  const lightmap::AtlasSize& size = layout.atlases[chart.atlas];
  std::ranges::transform(lightmap::corners_of(level, face), triangle.corners.begin(), [&](const Vec3& corner) {
    const lightmap::TexelPoint at = chart.texel_of(corner);
    return std::array{static_cast<float>((chart.x + at.x + 0.5) / size.width),
                      static_cast<float>((chart.y + at.y + 0.5) / size.height)};
  });
  return triangle;
}

}  // namespace

AtlasImages images_of(const lightmap::Layout& layout, const lightmap::Baked& baked) {
  AtlasImages images;
  if (std::vector<double> peaks = peaks_of(baked); !peaks.empty()) {
    const auto count = static_cast<double>(peaks.size());
    const auto usual = peaks.begin() + static_cast<std::ptrdiff_t>(usual_share * count);
    std::nth_element(peaks.begin(), usual, peaks.end());
    images.white_lx = std::min(std::ranges::max(peaks), max_over_usual * *usual);
    images.clipped_share =
        static_cast<double>(std::ranges::count_if(peaks, [&](double lx) { return lx > images.white_lx; })) / count;
  }
  images.pngs.reserve(baked.atlases.size());
  for (std::size_t i = 0; i < baked.atlases.size(); ++i)
    images.pngs.push_back(png_of(baked.atlases[i], layout.atlases[i], images.white_lx));
  return images;
}

std::vector<std::vector<MappedTriangle>> uvs_of(const Level& level, const lightmap::Layout& layout) {
  std::vector<std::vector<MappedTriangle>> uvs(level.meshes.size());
  for (const lightmap::Chart& chart : layout.charts) {
    for (const Face& face : chart.faces) {
      // A triangle with no area has no chart, and goes with the others of its mesh.
      uvs[face.mesh].resize(level.meshes[face.mesh].shape.triangles.size(), {chart.atlas});
      uvs[face.mesh][face.triangle] = mapped(level, layout, chart, face);
    }
  }
  for (std::size_t mesh = 0; mesh < uvs.size(); ++mesh) {
    if (level.meshes[mesh].drawn) uvs[mesh].resize(level.meshes[mesh].shape.triangles.size());
  }
  return uvs;
}

}  // namespace levelproof
