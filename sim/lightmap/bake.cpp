#include "sim/lightmap/bake.h"

#include <fmt/core.h>

#include <cassert>

#include "core/parallel.h"
#include "sim/lightmap/occlusion_mesh.h"
#include "sim/lightmap/seams.h"

namespace levelproof::lightmap {
namespace {

constexpr double max_texels = 64e6;
// A rotated grid, which softens the steps along a shadow's edge.
constexpr std::array<TexelPoint, 4> shadow_shifts{{{-0.125, -0.375}, {0.375, -0.125}, {0.125, 0.375}, {-0.375, 0.125}}};

// For each texel, where its shadow rays start. Those inside other solids are left out.
class ShadowStarts {
 public:
  ShadowStarts(const Level& level, const Chart& chart, const Shadows& shadows)
      : starts_(chart.width * chart.height), counts_(starts_.size()) {
    for (const TexelPoint& shift : shadow_shifts) {
      const std::vector<Texel> texels = texels_of(level, chart, shift);
      for (std::size_t i = 0; i < texels.size(); ++i) {
        if (texels[i].is_used && !shadows.is_buried(texels[i].start, texels[i].normal))
          starts_[i][counts_[i]++] = texels[i].start;
      }
    }
  }
  [[nodiscard]] std::span<const Vec3> of(std::size_t texel) const { return {starts_[texel].data(), counts_[texel]}; }

 private:
  std::vector<std::array<Vec3, shadow_shifts.size()>> starts_;
  std::vector<std::size_t> counts_;
};

Rgb direct_light(const Texel& texel, std::span<const Vec3> starts, const std::vector<const Light*>& lamps,
                 const Shadows& shadows) {
  Rgb sum;
  for (const Light* lamp : lamps) {
    const Beam beam = beam_of(*lamp, texel.point, shadows.span());
    const double cosine = dot(beam.toward, texel.normal);
    if (cosine <= 0 || beam.light == Rgb{}) continue;
    const auto lit =
        std::ranges::count_if(starts, [&](const Vec3& at) { return !shadows.rays().blocks(at, beam.source); });
    sum += beam.light * (cosine * static_cast<double>(lit) / static_cast<double>(starts.size()));
  }
  return sum;
}

using Patch = std::vector<std::optional<Rgb>>;

// The darkest is taken so that light does not bleed under a thin wall. Diagonal neighbours are the last resort.
std::optional<Rgb> darkest_neighbour(const Chart& chart, const Patch& patch, int x, int y) {
  constexpr std::array<std::pair<int, int>, 8> steps{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
  std::optional<Rgb> darkest;
  for (const auto& [right, down] : steps) {
    if (darkest && right != 0 && down != 0) break;
    if (x + right < 0 || x + right >= chart.width || y + down < 0 || y + down >= chart.height) continue;
    const std::optional<Rgb>& light = patch[(y + down) * chart.width + x + right];
    if (light && (!darkest || brightness_of(*light) < brightness_of(*darkest))) darkest = light;
  }
  return darkest;
}

// Filtering reads a texel beyond what can be seen, and a black one there would show as a dark rim.
void copy_to_atlas(const Chart& chart, const Patch& patch, int atlas_width, std::vector<Rgb>& atlas) {
  assert(chart.x >= 0 && chart.x + chart.width <= atlas_width);
  assert(std::ssize(patch) == chart.width * chart.height);
  for (int y = 0; y < chart.height; ++y) {
    for (int x = 0; x < chart.width; ++x) {
      const std::optional<Rgb>& own = patch[y * chart.width + x];
      atlas[(chart.y + y) * atlas_width + chart.x + x] =
          own ? *own : darkest_neighbour(chart, patch, x, y).value_or(Rgb{});
    }
  }
}

}  // namespace

Baked bake(const Level& level, const Layout& layout, const Shadows& shadows, const Lighting& settings, int threads) {
  if (layout.texels() > max_texels) {
    throw InputError(
        fmt::format("its lightmaps would have {:.0f} million texels, and at most {:.0f} million are baked; "
                    "lower lighting.texel_density",
                    layout.texels() / 1e6, max_texels / 1e6));
  }
  Baked baked;
  baked.atlases.reserve(layout.atlases.size());
  for (const AtlasSize& size : layout.atlases) baked.atlases.emplace_back(size.width * size.height);
  const TriangleIndex casters(triangles_of(shadows.shape()), shadows.origin());
  const Rgb ambient{settings.ambient, settings.ambient, settings.ambient};
  std::vector<int> triangles(layout.charts.size());
  parallel_for(static_cast<int>(layout.charts.size()), threads, [&](int index) {
    const Chart& chart = layout.charts[index];
    const std::vector<Texel> texels = texels_of(level, chart);
    const std::vector<const Light*> lamps = lamps_near(level.lights, chart.bounds);
    const ShadowStarts starts(level, chart, shadows);
    const Occlusion occlusion = settings.occlusion_strength > 0
                                    ? occlusion_of(chart, texels, shadows, casters, settings.occlusion_range)
                                    : Occlusion{std::vector<double>(texels.size())};
    Patch patch(texels.size());
    for (std::size_t i = 0; i < texels.size(); ++i) {
      if (!texels[i].is_used || starts.of(i).empty() || shadows.is_buried(texels[i].start, texels[i].normal)) continue;
      patch[i] = (direct_light(texels[i], starts.of(i), lamps, shadows) + ambient) *
                 (1 - settings.occlusion_strength * occlusion.shares[i]);
    }
    copy_to_atlas(chart, patch, layout.atlases[chart.atlas].width, baked.atlases[chart.atlas]);
    triangles[index] = occlusion.triangles;
  });
  for (const int count : triangles) baked.bake_triangles += count;
  stitch(level, layout, shadows, threads, baked.atlases);
  return baked;
}

}  // namespace levelproof::lightmap
