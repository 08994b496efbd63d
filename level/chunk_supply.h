// Describes an endless world as square chunks that are generated independently. The `streaming` check loads them.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <tuple>

#include "level/level.h"

namespace levelproof {

struct ChunkKey {
  std::int64_t x = 0;
  std::int64_t z = 0;
  int detail = 0;  // 0 is the finest

  friend bool operator==(const ChunkKey&, const ChunkKey&) = default;
  friend bool operator<(const ChunkKey& a, const ChunkKey& b) {
    return std::tie(a.x, a.z, a.detail) < std::tie(b.x, b.z, b.detail);
  }
};

struct ChunkSupply {
  double size = 0;  // m along each side
  Vec3 origin{};    // the corner of chunk (0, 0) with the least x and z
  int details = 1;
  // Generates each chunk relative to its own corner, so that distant chunks lose no precision. Throws InputError.
  std::function<std::vector<Level>(std::span<const ChunkKey>, int threads)> make{};
  // -1 where the generator's chunk coordinates run opposite to the level's axis.
  int x_sign = 1;
  int z_sign = 1;

  [[nodiscard]] Vec3 corner_of(const ChunkKey& key) const {
    return origin + Vec3{static_cast<double>(key.x), 0, static_cast<double>(key.z)} * size;
  }
  [[nodiscard]] Box square_of(const ChunkKey& key) const {
    return {corner_of(key) - up(infinity), corner_of(key) + Vec3{size, infinity, size}};
  }
  [[nodiscard]] ChunkKey key_at(const Vec3& point) const {
    const Vec3 at = (point - origin) / size;
    return {static_cast<std::int64_t>(std::floor(at.x)), static_cast<std::int64_t>(std::floor(at.z))};
  }
  // The name in the generator's own coordinates, such as "chunk (3, -2)".
  [[nodiscard]] std::string name_of(const ChunkKey& key) const;
};

// Translates the level's meshes, markers, volumes and lights, and the places of its doubts.
void shift(Level& level, const Vec3& offset);

}  // namespace levelproof
