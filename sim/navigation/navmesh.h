// Bakes a tiled Recast navmesh for one body, as a game would, and finds paths over it with Detour.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "level/profile.h"
#include "sim/collision/world.h"

class dtNavMesh;

namespace levelproof {

struct NavmeshPath {
  enum class Outcome : std::uint8_t {
    Found,
    Disconnected,  // the search ended, and `corners` leads as near as it got
    NoStart,       // there is no polygon near the start
    NoEnd,
    Unknown,  // the search ran out of nodes, or into tiles that were not baked
  };
  Outcome outcome = Outcome::Unknown;
  std::vector<Vec3> corners;
};

class Navmesh {
 public:
  enum class Baking : std::uint8_t {
    AtOnce,
    AsNeeded,  // for short paths: the tiles near the ends are searched first, so a path may not be the shortest
  };

  // A level with too many tiles gets those that are nearest to the `focus` points. The world must outlive it.
  Navmesh(const World& world, const WorldState& state, const Body& body, double cell_size,
          const std::vector<Vec3>& focus, int threads, Baking baking = Baking::AtOnce);
  ~Navmesh();

  // Not const, because Detour searches in a node pool.
  [[nodiscard]] NavmeshPath find_path(const Vec3& from, const Vec3& to);

  // For Detour's other parts, which only read it. Its coordinates are relative to `origin`.
  [[nodiscard]] dtNavMesh& polygons() const;
  [[nodiscard]] const Vec3& origin() const;

 private:
  [[nodiscard]] NavmeshPath search(const Vec3& from, const Vec3& to);

  struct Detour;
  std::unique_ptr<Detour> detour_;
};

}  // namespace levelproof
