// Extracts the profile of a chunk's ground along its four borders, and finds where two neighbours fail to meet.
#pragma once

#include "level/level.h"

namespace levelproof {

// In the plane of a border, x runs along it from the chunk's corner, and y is the height.
struct ChunkEdge {
  struct Stretch {
    Vec3 from;  // with the lesser x
    Vec3 to;
    bool is_ground;  // false for a prop
    bool overhangs;  // it goes on beyond the border
    bool faces_up;
  };

  std::vector<Stretch> surfaces{};
  std::vector<std::array<Vec3, 3>> faces{};  // that stand in the border: skirts and cliffs
  double shortfall = 0;                      // m by which ground that runs all along the border stops before it
  bool is_lined = false;                     // it has such ground
};

struct ChunkEdges {
  // At the least x, the least z, the greatest x and the greatest z.
  std::array<ChunkEdge, 4> sides{};
  bool is_terraced = false;  // its ground is level, with upright faces within it, as that of voxels is
  double size = 0;           // m
  double middle_height = 0;  // m, of its ground
};

// The chunk's corner must be at the origin.
[[nodiscard]] ChunkEdges edges_of(const Level& chunk, double size, double tolerance);

// The same for the ground that is drawn, if the chunk's colliders are other meshes.
[[nodiscard]] std::optional<ChunkEdges> drawn_edges_of(const Level& chunk, double size, double tolerance);

// What an upright face in a border can make up for.
enum class SeamRule : std::uint8_t {
  Exact,    // nothing, for the lowest ground; and every layer of ground is compared
  Skirted,  // any difference that it covers; only the top ground is compared
};

enum class SeamKind : std::uint8_t {
  Step,  // the two grounds lie at different heights
  Gap,   // they do not reach each other
  Edge,  // one goes on, and the other has none there
};

struct BorderFault {
  SeamKind kind;
  double size;    // m high, m wide or m long, in the order of the kinds
  double along;   // m from the corner
  double height;  // m
};

// The worst fault between a chunk and the next along `axis`, which is 0 for x and 1 for z. It is exact, since both
// profiles are straight between the points that it tests.
[[nodiscard]] std::optional<BorderFault> fault_between(const ChunkEdges& first, const ChunkEdges& second, int axis,
                                                       SeamRule rule, double tolerance);

}  // namespace levelproof
