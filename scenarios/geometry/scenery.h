// Indexes every triangle of a level, drawn or solid, and tests what the player sees from the reachable ground.
#pragma once

#include "core/point_grid.h"
#include "scenarios/report.h"
#include "sim/collision/ray_scene.h"
#include "sim/collision/triangle_index.h"

namespace levelproof {

// The meshes of one scene node.
struct SceneObject {
  const Mesh* first_mesh = nullptr;
  Box bounds{};
  int first_triangle = 0;
  int end_triangle = 0;
};

class Scenery {
 public:
  Scenery(const Level& level, const Body& body, const std::vector<GroundPatch>& ground);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return index_.triangles(); }
  [[nodiscard]] const std::vector<SceneObject>& objects() const { return objects_; }
  [[nodiscard]] const Mesh& mesh_of(int triangle) const { return level_.meshes[owners_[triangle].mesh]; }
  [[nodiscard]] int object_of(int triangle) const { return owners_[triangle].object; }
  [[nodiscard]] bool is_double_sided(int triangle) const;
  // A drawn face that hides what is behind it.
  [[nodiscard]] bool is_opaque(int triangle) const;
  [[nodiscard]] std::vector<int> triangles_in(const Box& box) const;

  // Points that the body's feet get to. They are dense only near edges and walls.
  [[nodiscard]] const PointGrid<Vec3>& footing() const { return footing_; }
  // Such points within 1 m sideways. There is one wherever the body gets to, even in the middle of a wide floor.
  [[nodiscard]] std::vector<Vec3> footing_round(const Vec3& point) const;
  [[nodiscard]] const std::vector<Vec3>& eyes() const { return eyes_; }
  // Whether any eye sees the side of the point that `facing` points to.
  [[nodiscard]] bool is_seen(const Vec3& point, const Vec3& facing) const {
    return prominence_of(point, facing, 0) > 0;
  }
  // The steradians that a square metre there fills for the eye with the best view, or 0. It stops above `enough`.
  [[nodiscard]] double prominence_of(const Vec3& point, const Vec3& facing, double enough = infinity) const;
  // Casts a ray against the faces that stop sight. The hit's triangle is an index into triangles().
  [[nodiscard]] std::optional<RayHit> look(const Vec3& from, const Vec3& to) const;
  // The same against those and all other drawn faces, such as glass.
  [[nodiscard]] std::optional<RayHit> first_drawn(const Vec3& from, const Vec3& to) const;
  [[nodiscard]] bool is_anything_drawn(const Vec3& from, const Vec3& to) const;

 private:
  struct Owner {
    int mesh;
    int object;
  };

  // Some of the triangles, ready for rays.
  struct Layer {
    std::vector<int> triangles;
    RayScene rays;

    [[nodiscard]] std::optional<RayHit> first_hit(const Vec3& from, const Vec3& to) const;
  };

  [[nodiscard]] std::vector<Triangle> collect_triangles();
  [[nodiscard]] Layer collect_layer(bool stops_sight) const;
  void add_ground(const Body& body, const std::vector<GroundPatch>& ground);

  const Level& level_;
  std::vector<Owner> owners_;
  std::vector<SceneObject> objects_;
  Vec3 origin_;
  TriangleIndex index_;
  RayDevice device_ = make_ray_device();
  Layer opaque_;
  Layer clear_;  // the other drawn faces
  PointGrid<Vec3> footing_;
  std::vector<GroundPatch> wide_patches_;  // whose points in `footing_` are further apart
  PointGrid<Vec3> eye_grid_;
  std::vector<Vec3> eyes_;
};

}  // namespace levelproof
