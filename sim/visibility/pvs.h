// Computes the potentially visible set of one view by portal culling. From the camera's room, the frustum is clipped to
// each open gate and followed into the next room.
#pragma once

#include <deque>

#include "core/lru_cache.h"
#include "sim/visibility/portal_graph.h"

namespace levelproof {

// Something that moves, tagged to the cells that it is in.
struct Actor {
  Box bounds;
  std::vector<int> cells{};
};

struct VisibleSet {
  std::vector<int> meshes;
  std::vector<int> actors;
  bool is_by_portals = false;  // false if only the frustum culled
};

// It caches what lies beyond recently seen gates, so each thread needs its own.
class Pvs {
 public:
  static constexpr std::size_t usual_cache_size = 256;

  // With no graph, or with the camera in no room, it culls by the frustum alone.
  Pvs(const DrawnScene& scene, const PortalGraph* graph, std::size_t cache_size = usual_cache_size);

  // The result is valid until the next call.
  [[nodiscard]] const VisibleSet& cast(const Pose& pose, const Lens& lens, std::span<const Actor> actors = {});
  [[nodiscard]] std::size_t cached() const { return cache_.size(); }

 private:
  // Of one cell, what lies on one side of one of its gates.
  struct Beyond {
    std::vector<int> meshes;
    std::vector<int> gates;
  };
  // Scratch space for one depth of the recursion.
  struct Step {
    std::vector<Plane> planes;
    std::vector<int> gates;
  };

  void take(std::span<const int> meshes, int cell, std::span<const Plane> planes);
  void look_through(int gate, int from_cell, std::size_t depth);
  [[nodiscard]] bool narrow(const PortalGraph::Gate& gate, std::span<const Plane> planes, std::vector<Plane>& narrowed);
  void outline(const PortalGraph::Gate& gate);
  [[nodiscard]] Beyond beyond(int gate, int cell, double side) const;
  void cull_by_frustum(std::span<const Plane> planes);

  const DrawnScene& scene_;
  const PortalGraph* graph_;
  LruCache<std::int64_t, Beyond> cache_;
  VisibleSet set_;
  std::span<const Actor> actors_;
  Vec3 eye_;
  Plane far_plane_;
  std::int64_t stamp_ = 0;
  int gates_left_ = 0;
  std::vector<std::int64_t> stamps_;  // by mesh: the last view that took it
  std::vector<bool> is_on_path_;      // by gate
  std::vector<int> cells_;
  std::deque<Step> steps_;
  std::vector<Vec3> polygon_;
  std::vector<Vec3> clipped_;
};

}  // namespace levelproof
