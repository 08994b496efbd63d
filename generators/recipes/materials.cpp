#include "generators/recipes/materials.h"

#include "level/scene.h"

namespace levelproof::stages {
namespace {

struct Swatch {
  const char* name;
  std::array<double, 4> colour;  // linear RGBA
};

// In the order of `MaterialKind`.
constexpr std::array swatches{
    Swatch{"", {}},
    Swatch{"seabed", {0.36, 0.33, 0.22, 1}},
    Swatch{"sand", {0.72, 0.62, 0.36, 1}},
    Swatch{"grass", {0.22, 0.4, 0.1, 1}},
    Swatch{"forest_floor", {0.12, 0.25, 0.07, 1}},
    Swatch{"rock", {0.3, 0.28, 0.25, 1}},
    Swatch{"snow", {0.88, 0.9, 0.93, 1}},
    Swatch{"water", {0.03, 0.2, 0.42, 0.7}},
    Swatch{"bark", {0.16, 0.09, 0.04, 1}},
    Swatch{"leaves", {0.1, 0.3, 0.04, 1}},
    Swatch{"needles", {0.03, 0.16, 0.06, 1}},
    Swatch{"bush", {0.2, 0.28, 0.03, 1}},
    Swatch{"boulder", {0.42, 0.4, 0.37, 1}},
    Swatch{"planks", {0.4, 0.21, 0.07, 1}},
    Swatch{"earth", {0.46, 0.36, 0.24, 1}},
    Swatch{"asphalt", {0.09, 0.09, 0.1, 1}},
    Swatch{"pavement", {0.52, 0.51, 0.48, 1}},
    Swatch{"brick", {0.42, 0.17, 0.11, 1}},
    Swatch{"stucco", {0.75, 0.65, 0.45, 1}},
    Swatch{"concrete", {0.3, 0.33, 0.37, 1}},
    Swatch{"plaster", {0.8, 0.78, 0.72, 1}},
    Swatch{"tiles", {0.3, 0.45, 0.5, 1}},
    Swatch{"carpet", {0.4, 0.15, 0.14, 1}},
    Swatch{"parquet", {0.55, 0.35, 0.15, 1}},
    Swatch{"sky", {0.35, 0.58, 0.9, 1}},
    Swatch{"haze", {0.25, 0.3, 0.45, 1}},
};
static_assert(swatches.size() == static_cast<std::size_t>(MaterialKind::Haze) + 1);

}  // namespace

int material_in(Scene& scene, MaterialKind material) {
  if (material == MaterialKind::None) return -1;
  const auto& [name, colour] = swatches.at(static_cast<std::size_t>(material));
  const auto index = std::ranges::find(scene.materials, name, &Material::name) - scene.materials.begin();
  if (index == std::ssize(scene.materials))
    scene.materials.push_back({.name = name, .base_color = colour, .transparent = colour[3] < 1});
  return static_cast<int>(index);
}

}  // namespace levelproof::stages
