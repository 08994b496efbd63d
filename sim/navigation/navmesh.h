// Bakes a tiled Recast navmesh for one body, as a game would, and finds paths over it with Detour.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "level/profile.h"
#include "sim/collision/world.h"

class dtNavMesh;

namespace levelproof {

struct NavmeshPath {
  enum class Outcome : std::uint8_t {
    Found,
    Disconnected,
    NoStart,  // there is no polygon near the start
    NoEnd,
    Unknown,  // the search ran out of nodes or of tiles
  };
  Outcome outcome = Outcome::Unknown;
  std::vector<Vec3> corners{};  // if it was found
};

// Recast and Detour take some failed allocations for bad geometry, and crash on others. This replaces their allocators,
// which the whole process shares, so it is for a program to call and not for the library.
void make_recast_throw_bad_alloc();

// Whether a navmesh would join the ends of the walk. It looks only at Recast's voxels in a strip along the walk, for a
// small part of the cost of the tiles. If it says no, only a bake can tell.
[[nodiscard]] bool surely_bakes_a_way(const World& world, const WorldState& state, const Body& body, double cell_size,
                                      std::span<const Vec3> walk);

class Navmesh {
 public:
  // It bakes the tiles round the `focus` points, up to a limit, and others once a path needs them. With no
  // focus, it also bakes only the storeys that paths need. The world must outlive it.
  Navmesh(const World& world, const WorldState& state, const Body& body, double cell_size,
          const std::vector<Vec3>& focus, int threads);
  ~Navmesh();

  // It bakes only until the ends are joined, or one is shut in, so the path may not be the shortest.
  [[nodiscard]] NavmeshPath find_path(const Vec3& from, const Vec3& to);

  // The point of the navmesh that is straight over or under the feet. A scrap that only the edge of a tile has kept
  // does not count.
  [[nodiscard]] std::optional<Vec3> point_under(const Vec3& feet);
  // m^2, of the smallest part that Recast keeps.
  [[nodiscard]] double least_area() const;

  // For Detour's other parts, which only read it. Its coordinates are relative to `origin`.
  [[nodiscard]] dtNavMesh& polygons() const;
  [[nodiscard]] const Vec3& origin() const;

 private:
  struct Detour;
  std::unique_ptr<Detour> detour_;
};

}  // namespace levelproof
