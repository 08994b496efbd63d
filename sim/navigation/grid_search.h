// Finds paths through a voxel grid with A*. A 2D grid is one with a single free layer.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace levelproof {

using Voxel = std::array<int, 3>;

struct GridPath {
  std::vector<Voxel> voxels{};  // from the start to the goal; empty if none was found
  double length = 0;            // in sides of a voxel
  std::int64_t expanded = 0;
};

// The shortest path by steps to any of the 26 neighbours. A diagonal step cuts no corner: every voxel of its box must
// be free. It gives up after expanding `max_voxels`. Coordinates stay within a million of the start's.
[[nodiscard]] GridPath find_grid_path(const Voxel& start, const Voxel& goal,
                                      const std::function<bool(const Voxel&)>& is_free, std::int64_t max_voxels);

// A unique key for each voxel within a million of the origin.
inline std::uint64_t key_of(const Voxel& voxel) {
  constexpr unsigned bits = 21;
  std::uint64_t key = 0;
  for (const int coordinate : voxel) key = key << bits | (static_cast<std::uint64_t>(coordinate) & ((1U << bits) - 1));
  return key;
}

}  // namespace levelproof
