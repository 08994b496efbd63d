#include "sim/lightmap/layout.h"

#include "core/parallel.h"
#include "core/point_grid.h"
#include "level/mesh/polygon.h"
#include "sim/collision/triangle.h"
#include "sim/lightmap/packing.h"

namespace levelproof::lightmap {
namespace {

// The density is full up to this distance from an eye, and then falls as a texel's size on the screen does.
constexpr double close_m = 4;
constexpr double far_m = 16;
constexpr double min_share = close_m / far_m;
constexpr std::size_t max_eyes_tried = 12;
constexpr std::size_t max_faces_tried = 8;
// A chart this many texel steps long has the minimum size at any viewing distance.
constexpr double min_steps = 1;
// A chart is baked whole, at some 300 bytes a texel.
constexpr double longest_chart_texels = 2048;

class Viewers {
 public:
  Viewers(const Level& level, const Shadows& shadows, const std::vector<Vec3>& eyes)
      : level_(level), shadows_(shadows), eyes_(eyes) {
    for (int eye = 0; eye < std::ssize(eyes); ++eye) cells_.add(eyes[eye], eye);
  }

  // The distance of the nearest eye that sees the side that `facing` points to; infinity if none within `far_m` does.
  [[nodiscard]] double nearest_view(const Chart& chart, const Vec3& facing) const {
    double nearest = infinity;
    const std::size_t stride = chart.faces.size() / max_faces_tried + 1;
    for (std::size_t i = 0; i < chart.faces.size(); i += stride) {
      const auto [a, b, c] = corners_of(level_, chart.faces[i]);
      const Triangle face = make_triangle(a, b, c);
      // Most faces have an eye close by, and then the many that are further off need not be sorted.
      if (const double close = nearest_view(face, facing, close_m); close <= close_m) return close;
      nearest = std::min(nearest, nearest_view(face, facing, far_m));
    }
    return nearest;
  }

 private:
  [[nodiscard]] double nearest_view(const Triangle& face, const Vec3& facing, double range) const {
    constexpr double inset_m = 0.1;
    std::vector<std::pair<double, int>> near;
    cells_.for_each_near(face.bounds.centre(), range + length(face.bounds.size()) / 2, [&](int index) {
      const Vec3& eye = eyes_[index];
      if (dot(eye - face.corners[0], facing) <= 0 || face.bounds.gap_squared({eye, eye}) > square(range)) return;
      near.emplace_back(distance(nearest_point(face, eye), eye), index);
    });
    const auto last = near.begin() + static_cast<std::ptrdiff_t>(std::min(near.size(), max_eyes_tried));
    std::partial_sort(near.begin(), last, near.end());
    const auto seeing = std::find_if(near.begin(), last, [&](const std::pair<double, int>& entry) {
      const Vec3& eye = eyes_[entry.second];
      const Vec3 point = nearest_point(face, eye);
      return !shadows_.rays().blocks(point + clamp_length(mean_of(face.corners) - point, inset_m) + facing * lift_m,
                                     eye);
    });
    if (seeing == last) return infinity;
    return seeing->first;
  }

  const Level& level_;
  const Shadows& shadows_;
  const std::vector<Vec3>& eyes_;
  PointGrid<int> cells_{close_m};
};

bool is_double_sided(const Level& level, const Chart& chart) {
  const int material = level.meshes[chart.faces.front().mesh].material;
  return material >= 0 && level.materials[material].double_sided;
}

// The fraction of the full texel density that the chart needs. Also decides which of its sides is lit.
double density_share_of(const Level& level, const Viewers& viewers, Chart& chart) {
  double nearest = viewers.nearest_view(chart, chart.normal);
  if (nearest == infinity && is_double_sided(level, chart)) {
    nearest = viewers.nearest_view(chart, -chart.normal);
    chart.is_lit_from_behind = nearest < infinity;
  }
  return std::clamp(close_m / nearest, min_share, 1.0);
}

// Returns false if the atlas is too small for that density.
bool set_texel_size(Chart& chart, double density, double atlas_size) {
  const double fitting = std::min(density, (atlas_size - 1) / length(chart.along));
  const auto texels_along = [&](const Vec3& side) {
    return static_cast<int>(std::clamp(std::round(length(side) * fitting), min_steps, atlas_size - 1)) + 1;
  };
  chart.width = texels_along(chart.along);
  chart.height = texels_along(chart.across);
  return fitting == density;
}

}  // namespace

double Layout::texels() const {
  double sum = 0;
  for (const AtlasSize& atlas : atlases) sum += atlas.width * atlas.height;
  return sum;
}

double Layout::fill() const {
  double sum = 0;
  for (const Chart& chart : charts) sum += chart.width * chart.height;
  return charts.empty() ? 0 : sum / texels();
}

double Layout::cover() const {
  double sum = 0;
  for (const Chart& chart : charts) {
    const double share = std::min(1.0, chart.area / (length(chart.along) * length(chart.across)));
    sum += share * (chart.width - 1) * (chart.height - 1);
  }
  return charts.empty() ? 0 : sum / texels();
}

Layout lay_out(const Level& level, const Rooms& rooms, const Shadows& shadows, const std::vector<Vec3>& eyes,
               const Lighting& settings, int threads) {
  Layout layout{charts_of(level, rooms, settings)};
  const Viewers viewers(level, shadows, eyes);
  std::vector<int> fits(layout.charts.size());
  parallel_for(static_cast<int>(layout.charts.size()), threads, [&](int index) {
    Chart& chart = layout.charts[index];
    const double density = settings.texel_density * chart.scale;
    const bool is_tiny = std::round(length(chart.along) * density) <= min_steps && !is_double_sided(level, chart);
    const double share = eyes.empty() || is_tiny ? 1 : density_share_of(level, viewers, chart);
    fits[index] = set_texel_size(chart, density * share, std::min(settings.atlas_size, longest_chart_texels)) ? 1 : 0;
  });
  layout.shrunk_charts = static_cast<int>(std::ranges::count(fits, 0));
  layout.atlases = pack(layout.charts, rooms.graph, static_cast<int>(settings.atlas_size));

  layout.chart_of.reserve(level.meshes.size());
  for (const Mesh& mesh : level.meshes) layout.chart_of.emplace_back(mesh.shape.triangles.size(), -1);
  for (int chart = 0; chart < std::ssize(layout.charts); ++chart) {
    for (const Face& face : layout.charts[chart].faces) layout.chart_of[face.mesh][face.triangle] = chart;
  }
  return layout;
}

}  // namespace levelproof::lightmap
