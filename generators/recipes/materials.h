// The materials that stages build with.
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

// Its index among the scene's materials, to which it is added when it is first used.
[[nodiscard]] int material_in(Scene& scene, MaterialKind finish);

}  // namespace stages
}  // namespace levelproof
