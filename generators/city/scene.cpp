// Converts a city's plan into the nodes and materials of a scene.
#include <fmt/core.h>

#include "generators/city/plan.h"
#include "generators/city/wing.h"
#include "generators/dungeon/masonry.h"
#include "generators/shapes.h"
#include "level/naming/naming.h"

namespace levelproof::city {
namespace {

struct Swatch {
  const char* name;
  std::array<double, 3> colour;  // linear RGB
};

// In the order of `MaterialKind`.
constexpr std::array swatches{
    Swatch{"asphalt", {0.09, 0.09, 0.1}},    Swatch{"pavement", {0.52, 0.51, 0.48}},
    Swatch{"grass", {0.2, 0.36, 0.12}},      Swatch{"tiles", {0.66, 0.56, 0.4}},
    Swatch{"gravel", {0.33, 0.29, 0.24}},    Swatch{"brick", {0.42, 0.17, 0.11}},
    Swatch{"stucco", {0.75, 0.65, 0.45}},    Swatch{"offices", {0.35, 0.47, 0.56}},
    Swatch{"stone", {0.45, 0.42, 0.36}},     Swatch{"metal", {0.22, 0.3, 0.34}},
    Swatch{"concrete", {0.3, 0.3, 0.3}},     Swatch{"plaster", {0.8, 0.78, 0.72}},
    Swatch{"flat_roof", {0.17, 0.16, 0.17}}, Swatch{"tiled_roof", {0.4, 0.17, 0.1}},
    Swatch{"wood", {0.27, 0.15, 0.06}},      Swatch{"paint", {0.75, 0.55, 0.08}},
    Swatch{"rust", {0.5, 0.2, 0.04}},        Swatch{"glass", {0.45, 0.65, 0.75}},
    Swatch{"hedge", {0.04, 0.15, 0.04}},     Swatch{"leaves", {0.07, 0.22, 0.05}},
    Swatch{"red", {0.75, 0.04, 0.04}},       Swatch{"blue", {0.03, 0.17, 0.8}},
    Swatch{"item", {0.95, 0.8, 0.1}},
};
static_assert(swatches.size() == static_cast<std::size_t>(MaterialKind::Item) + 1);

constexpr double glass_opacity = 0.35;

// A texture one storey high with one window, whose width and height are the given shares of the texture.
Texture window_texture(double width, double height) {
  constexpr int size = 32;
  constexpr std::uint8_t wall_shade = 255;
  constexpr std::uint8_t window_shade = 70;
  Texture texture{size, storey_m, std::vector<std::uint8_t>(size * size)};
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const bool is_window = std::abs(2 * x + 1 - size) < width * size && std::abs(2 * y + 1 - size) < height * size;
      texture.shades[y * size + x] = is_window ? window_shade : wall_shade;
    }
  }
  return texture;
}

void add_materials(Scene& scene) {
  for (const auto& [name, colour] : swatches)
    scene.materials.push_back({.name = name, .base_color = {colour[0], colour[1], colour[2], 1}});
  Material& glass = scene.materials[static_cast<int>(MaterialKind::Glass)];
  glass.transparent = true;
  glass.base_color[3] = glass_opacity;
  scene.textures[static_cast<int>(MaterialKind::Brick)] = window_texture(0.4, 0.45);
  scene.textures[static_cast<int>(MaterialKind::Stucco)] = window_texture(0.3, 0.5);
  scene.textures[static_cast<int>(MaterialKind::Offices)] = window_texture(0.9, 0.6);
  scene.textures[static_cast<int>(MaterialKind::Stone)] = masonry_texture(4, 8, 4);
  scene.textures[static_cast<int>(MaterialKind::Tiles)] = masonry_texture(4, 4, 4);
}

// The node name prefix that says what a material lets through. It is empty if the material stops everything.
std::string_view collision_prefix_of(MaterialKind material) {
  if (material == MaterialKind::Glass) return glass_category;
  if (material == MaterialKind::Hedge) return foliage_category;
  return material == MaterialKind::Leaves ? "nocol" : "";
}

const char* category_of(Role role) {
  if (role == Role::Ground) return "floor";
  if (role == Role::Building) return "building";
  if (role == Role::Border || role == Role::Wall) return "wall";
  return role == Role::Marker ? "" : "prop";
}

void add_piece(Scene& scene, const Piece& piece, const std::string& name) {
  const auto parent = static_cast<int>(scene.nodes.size());
  const Vec3 origin = snapped(piece.origin);
  scene.nodes.push_back({.name = name, .origin = origin, .extras = piece.extras});
  scene.nodes.back().extras.category = category_of(piece.role);
  for (auto [material, shape] : piece.model.parts) {
    for (Vec3& vertex : shape.vertices) vertex = snapped(vertex);
    const std::string_view prefix = collision_prefix_of(material);
    if (!prefix.empty())
      scene.nodes.push_back({.name = fmt::format("{}_of_{}", prefix, name), .parent = parent, .origin = origin});
    (prefix.empty() ? scene.nodes[parent] : scene.nodes.back())
        .parts.push_back({std::move(shape), static_cast<int>(material)});
  }
}

}  // namespace

Scene scene_of(const Plan& plan) {
  Scene scene;
  add_materials(scene);
  std::map<std::string, int> counts;
  for (const Piece& piece : plan.pieces)
    add_piece(scene, piece, piece.is_numbered ? fmt::format("{}_{}", piece.stem, ++counts[piece.stem]) : piece.stem);
  return scene;
}

}  // namespace levelproof::city
