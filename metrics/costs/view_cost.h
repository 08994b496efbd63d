// Counts the draw calls, triangles and lights of one view on one device, for the budget check.
#pragma once

#include "level/profile.h"
#include "sim/visibility/pvs.h"

namespace levelproof {

// All but `lights_per_mesh`, `creatures` and `transparent_meshes` include the device's stereo and shadow passes.
struct ViewCost {
  double draw_calls = 0;  // as the device batches
  double unbatched_draw_calls = 0;
  double batched_draw_calls = 0;
  double instanced_draw_calls = 0;
  double triangles = 0;
  double vertices = 0;
  double lights = 0;  // summed over the meshes
  double lights_per_mesh = 0;
  double creatures = 0;
  double transparent_meshes = 0;
  double frame_ms = 0;  // 0 unless the device has a model
};

// What is known of a level's meshes before any view. Threads may share it.
class Renderables {
 public:
  struct Entry {
    double triangles = 0;
    double vertices = 0;
    int lights = 0;
    int batch = -1;     // static, opaque meshes of one material and room share one
    int instance = -1;  // opaque copies of one primitive with one material share one
    bool is_transparent = false;
  };

  Renderables(const Level& level, const Profile& profile, const WorldState& doors, const RayScenes& scenes = {},
              int threads = 1);

  [[nodiscard]] const DrawnScene& scene() const { return scene_; }
  // Null unless the level declares rooms, and portals that join them.
  [[nodiscard]] const PortalGraph* graph() const { return graph_ ? &*graph_ : nullptr; }
  [[nodiscard]] const Entry& operator[](int mesh) const { return entries_[mesh]; }
  // Each creature stands at its spawn.
  [[nodiscard]] const std::vector<Actor>& creatures() const { return creatures_; }
  [[nodiscard]] int group_count() const { return group_count_; }

 private:
  void add_groups();

  DrawnScene scene_;
  std::optional<PortalGraph> graph_;
  std::vector<Entry> entries_;  // by mesh of the level
  std::vector<Actor> creatures_;
  int group_count_ = 0;
};

[[nodiscard]] Lens lens_of(const Device& device, const Camera& camera);

// Holds scratch space, so each thread needs its own.
class ViewCounter {
 public:
  ViewCounter(const Renderables& renderables, const Device& device, const Camera& camera)
      : ViewCounter(renderables, device, lens_of(device, camera)) {}
  // A copy has scratch space of its own.
  ViewCounter(const ViewCounter& other) : ViewCounter(other.renderables_, other.device_, other.lens_) {}
  ViewCounter& operator=(const ViewCounter&) = delete;
  ~ViewCounter() = default;

  [[nodiscard]] ViewCost cost_of(const Pose& pose);
  // The meshes that the last view drew.
  [[nodiscard]] const std::vector<int>& meshes() const { return meshes_; }
  // The most transparent surfaces that are drawn over one another, by a grid of rays.
  [[nodiscard]] int transparent_layers(const Pose& pose) const;
  [[nodiscard]] const Lens& lens() const { return lens_; }

 private:
  // Of one batch, or of the copies of one primitive.
  struct Tally {
    std::int64_t stamp = 0;            // the last view that drew any of it
    std::int64_t unbatched_stamp = 0;  // the same, for the copies that are in no batch
    double amount = 0;                 // vertices in the batch's last draw call
  };

  ViewCounter(const Renderables& renderables, const Device& device, const Lens& lens);

  void cull_occluded(const Pose& pose);
  [[nodiscard]] bool is_box_visible(const Box& box, const Pose& pose, std::span<const Plane> planes) const;

  const Renderables& renderables_;
  const Device& device_;
  Lens lens_;
  Pvs pvs_;
  std::vector<int> meshes_;
  std::vector<Tally> tallies_;
  std::int64_t stamp_ = 0;
};

[[nodiscard]] double frame_ms_of(const FrameModel& model, const ViewCost& cost);

// What a frame's time depends on, and how much of it the captures had.
struct FrameTerm {
  std::string_view noun;
  double ViewCost::*count;
  double FrameModel::*most;
};

inline constexpr std::array frame_terms{
    FrameTerm{"draw calls", &ViewCost::draw_calls, &FrameModel::most_draw_calls},
    FrameTerm{"triangles", &ViewCost::triangles, &FrameModel::most_triangles},
    FrameTerm{"lights on meshes", &ViewCost::lights, &FrameModel::most_lights},
    FrameTerm{"transparent meshes", &ViewCost::transparent_meshes, &FrameModel::most_transparent_meshes}};

// Whether the light's range and cone take in any of the mesh. Like a renderer, it ignores walls.
[[nodiscard]] bool lights_up(const Light& light, const Mesh& mesh, const Box& bounds);

}  // namespace levelproof
