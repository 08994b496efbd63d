// Computes noise as a function of world position, so that a chunk does not depend on its neighbours. It works in 64
// bits, because libraries such as stb_perlin repeat after 256 cells and lose precision far from the origin.
#pragma once

#include "core/random.h"
#include "level/geometry.h"

namespace levelproof {

// White noise: a stream of its own for each point of a lattice.
[[nodiscard]] inline Random random_at(std::uint64_t seed, std::int64_t x, std::int64_t z) {
  const std::uint64_t of_column = Random(seed ^ static_cast<std::uint64_t>(x)).next();
  return Random(Random(of_column ^ static_cast<std::uint64_t>(z)).next());
}

// Gradient noise with a quintic fade (Perlin, 2002), from -1 to 1. It is 0 at whole numbers.
[[nodiscard]] double perlin_noise(std::uint64_t seed, double x, double z);

struct Octaves {
  int count = 1;
  double wavelength = 1;     // m, of the first; each is half of the last
  double persistence = 0.5;  // each one's height over that of the last
};

// Fractal noise: a weighted sum of octaves of Perlin noise, from -1 to 1.
[[nodiscard]] double layered_noise(std::uint64_t seed, const Vec3& point, const Octaves& octaves);

}  // namespace levelproof
