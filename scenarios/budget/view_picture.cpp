// Ray-casts the picture that the report shows of a costly view.
#include "core/display_color.h"
#include "core/parallel.h"
#include "scenarios/budget/stages.h"

namespace levelproof {
namespace {

constexpr int longer_side = 480;
constexpr int rows_per_band = 45;
constexpr int shades = 4096;
constexpr Vec3 sky{0.55, 0.7, 0.9};
constexpr Vec3 tint{1, 0.3, 0.02};
constexpr double tint_share = 0.55;
// Dark materials are lightened, so that their shapes show.
constexpr double paleness = 0.3;
constexpr double outline_shade = 0.35;
constexpr double half_light_m = 40;

const std::array<double, 4>& color_of(const Level& level, int mesh) {
  static constexpr std::array<double, 4> plain{0.7, 0.7, 0.7, 1};
  const int material = level.meshes[mesh].material;
  return material < 0 ? plain : level.materials[material].base_color;
}

}  // namespace

Picture picture_of(const DrawnScene& scene, const Pose& pose, const Lens& lens, std::vector<int> marked, int threads) {
  std::ranges::sort(marked);
  const auto shade = [&](const Sighting& hit) {
    const auto& [red, green, blue, alpha] = color_of(scene.level(), hit.mesh);
    const Vec3 own = lerp({red, green, blue}, {0.8, 0.8, 0.8}, paleness);
    const double facing = std::abs(dot(hit.normal, normalized(hit.point - pose.eye)));
    return lerp(own, tint, std::ranges::binary_search(marked, hit.mesh) ? tint_share : 0) *
           ((0.35 + 0.65 * facing) / (1 + distance(hit.point, pose.eye) / half_light_m));
  };
  std::array<std::uint8_t, shades + 1> bytes{};
  for (int i = 0; i <= shades; ++i) bytes[i] = display_byte(1.0 * i / shades);
  const auto byte_of = [&](double linear) { return bytes[static_cast<int>(std::clamp(linear, 0.0, 1.0) * shades)]; };
  const Frustum frustum(pose, lens);
  Picture picture{static_cast<int>(longer_side * std::min(1.0, lens.aspect)),
                  static_cast<int>(longer_side / std::max(1.0, lens.aspect))};
  picture.rgb.resize(std::size_t{3} * picture.width * picture.height);
  // Its colour, and the nearest mesh in it.
  const auto pixel_of = [&](const std::optional<Sighting>& hit, int column, int row) {
    std::pair pixel = hit ? std::pair(shade(*hit), hit->mesh) : std::pair(sky, -1);
    if (!scene.has_transparency()) return pixel;
    const std::vector<Sighting> layers =
        scene.look_through(pose.eye, frustum.ray_of_pixel(column, row, picture.width, picture.height));
    for (std::size_t i = layers.size(); i-- > 0;) {
      const double opacity = std::clamp(color_of(scene.level(), layers[i].mesh)[3], 0.15, 0.6);
      pixel = {lerp(pixel.first, shade(layers[i]), opacity), layers[i].mesh};
    }
    return pixel;
  };
  // Each band also casts the row above it, for its outlines.
  parallel_for((picture.height + rows_per_band - 1) / rows_per_band, threads, [&](int band) {
    std::vector<int> above(picture.width);
    const int first = band * rows_per_band;
    for (int row = std::max(first - 1, 0); row < std::min(first + rows_per_band, picture.height); ++row) {
      const std::vector<std::optional<Sighting>> hits =
          scene.look_along_row(pose, lens, row, picture.width, picture.height);
      for (int column = 0; column < picture.width; ++column) {
        auto [color, mesh] = pixel_of(hits[column], column, row);
        if ((row > 0 && above[column] != mesh) || (column > 0 && above[column - 1] != mesh))
          color = color * outline_shade;
        above[column] = mesh;
        if (row < first) continue;
        std::ranges::transform(std::array{color.x, color.y, color.z},
                               picture.rgb.begin() + std::ptrdiff_t{3} * (row * picture.width + column), byte_of);
      }
    }
  });
  return picture;
}

}  // namespace levelproof
