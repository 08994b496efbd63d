#include "app/evolve/aerial_view.h"

#include "core/display_color.h"
#include "level/mesh/polygon.h"
#include "reports/images/canvas.h"

namespace levelproof::evolve {
namespace {

constexpr int side_px = 720;
// Where the shadow of a point falls, for each metre of its height.
constexpr Vec3 shadow_per_m{0.22, 0, 0.22};
constexpr Color shadow{0x3A3D46};
// How much lighter or darker a roof is for facing to or from the sun.
constexpr double relief_contrast = 1.6;
constexpr double lightest_shade = 1.25;
// Triangles that meet are smoothed one by one, and the ground would show through between them.
constexpr double seam_px = 0.8;

constexpr Color red{0xD7191C};
constexpr Color blue{0x1558D6};
constexpr Color item{0xFFD60A};
constexpr Color white{0xFFFFFF};
constexpr Color black{0x111111};
constexpr double spawn_px = 8;
constexpr double item_px = 8;
constexpr double flag_px = 38;
constexpr double rim_px = 2.5;

struct Face {
  std::array<Vec3, 3> corners;
  Color color;

  [[nodiscard]] double top() const { return std::ranges::max(corners, {}, &Vec3::y).y; }
};

std::uint32_t rgb_of(const Material& material) {
  std::uint32_t rgb = 0;
  for (int channel = 0; channel < 3; ++channel) rgb = rgb << 8U | display_byte(material.base_color.at(channel));
  return rgb;
}

class Painter {
 public:
  explicit Painter(const Level& level) : level_(level) {
    for (const Mesh& mesh : level.meshes) bounds_.add(bounds_of(mesh.shape));
  }

  std::string paint() {
    std::vector<Face> ground;
    std::vector<Face> rest;
    for (const Mesh& mesh : level_.meshes) {
      if (mesh.drawn) add_upward_faces(mesh, mesh.category == "floor" ? ground : rest);
    }
    for (const Face& face : ground) fill(face.corners, face.color);
    for (const Mesh& mesh : level_.meshes) {
      if (mesh.drawn && mesh.category == "building") cast_shadow(mesh);
    }
    std::ranges::stable_sort(rest, {}, &Face::top);
    for (const Face& face : rest) fill(face.corners, face.color);
    for (const Marker& marker : level_.markers) draw(marker, true);
    for (const Marker& marker : level_.markers) draw(marker, false);
    return canvas_.to_png();
  }

 private:
  [[nodiscard]] Pixel pixel_of(const Vec3& point) const {
    const Vec3 from_corner = (point - bounds_.min) * (side_px / std::max(bounds_.size().x, bounds_.size().z));
    return {from_corner.x, from_corner.z};
  }

  void add_upward_faces(const Mesh& mesh, std::vector<Face>& faces) const {
    for (const auto& [a, b, c] : mesh.shape.triangles) {
      const std::array corners{mesh.shape.vertices[a], mesh.shape.vertices[b], mesh.shape.vertices[c]};
      const Vec3 normal = normalized(area_vector_of(corners));
      const double shade = std::min(lightest_shade, 1 - relief_contrast * dot(normal, shadow_per_m));
      if (normal.y > 0) faces.push_back({corners, {rgb_of(level_.materials.at(mesh.material)), shade}});
    }
  }

  void fill(const std::array<Vec3, 3>& corners, Color color) {
    const std::array outline{pixel_of(corners[0]), pixel_of(corners[1]), pixel_of(corners[2]), pixel_of(corners[0])};
    canvas_.fill(outline, color);
    canvas_.stroke(outline, color, seam_px);
  }

  // The ground round a building is taken to be level with its foot.
  void cast_shadow(const Mesh& mesh) {
    const double foot = foot_of(mesh);
    const auto fallen = [&](std::uint32_t vertex) {
      const Vec3& point = mesh.shape.vertices[vertex];
      return point + shadow_per_m * (point.y - foot);
    };
    for (const auto& [a, b, c] : mesh.shape.triangles) {
      const std::array corners{fallen(a), fallen(b), fallen(c)};
      if (area_vector_of(corners).y > 0) fill(corners, shadow);
    }
  }

  [[nodiscard]] double foot_of(const Mesh& part) const {
    Box whole;
    for (const Mesh& mesh : level_.meshes) {
      if (mesh.object == part.object) whole.add(bounds_of(mesh.shape));
    }
    return whole.min.y;
  }

  // All rims are drawn first, so that a team's spawns make one shape.
  void draw(const Marker& marker, bool is_rim) {
    const Pixel at = pixel_of(marker.position);
    const Color team = marker.team == "red" ? red : blue;
    const double rim = is_rim ? rim_px : 0;
    if (marker.kind == MarkerKind::Spawn) canvas_.disc(at, spawn_px + rim, is_rim ? white : team);
    if (marker.kind == MarkerKind::Item) canvas_.disc(at, item_px + rim, is_rim ? black : item);
    if (marker.kind != MarkerKind::Goal) return;
    const std::array flag{at, Pixel{at.x, at.y - flag_px}, Pixel{at.x + flag_px * 2 / 3, at.y - flag_px * 2 / 3},
                          Pixel{at.x, at.y - flag_px / 3}};
    canvas_.fill(flag, team);
    canvas_.stroke(flag, is_rim ? white : team, 2 * (rim_px + rim));
  }

  const Level& level_;
  Box bounds_;
  Canvas canvas_{side_px, side_px};
};

}  // namespace

std::string aerial_png(const Level& level) { return Painter(level).paint(); }

}  // namespace levelproof::evolve
