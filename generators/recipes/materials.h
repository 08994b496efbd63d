// Lists the materials that the stages of a recipe build with.
#pragma once

#include <cstdint>

namespace levelproof {

struct Scene;

namespace stages {

enum class MaterialKind : std::uint8_t {
  None,  // for a volume
  Seabed,
  Sand,
  Grass,
  Forest,
  Rock,
  Snow,
  Water,
  Bark,
  Leaves,
  Needles,
  Bush,
  Boulder,
  Planks,
  Earth,
  Asphalt,
  Pavement,
  Brick,
  Stucco,
  Concrete,
  Plaster,
  Tiles,
  Carpet,
  Parquet,
  Sky,
  Haze,
};

// Returns the material's index in the scene, and adds it on first use.
[[nodiscard]] int material_in(Scene& scene, MaterialKind material);

}  // namespace stages
}  // namespace levelproof
