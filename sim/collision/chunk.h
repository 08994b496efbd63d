// One immutable chunk of a world: its solids, its kill volumes, and what stops sight. Threads may share it.
//
// It keeps an indexed mesh. A `Triangle` is four times the size of a face there, so those are made only where they are
// asked for, and the ray scene only when it is.
#pragma once

#include <atomic>
#include <vector>

#include "core/once.h"
#include "sim/collision/box_tree.h"
#include "sim/collision/chunk_mesh.h"
#include "sim/collision/ray_scene.h"

namespace levelproof {

class Chunk {
 public:
  Chunk(const ChunkSource& source, RayDevice device, int threads);
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;
  ~Chunk();

  // The marker of the door that this chunk is, or -1.
  [[nodiscard]] int door() const { return door_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const ChunkMesh& mesh() const { return mesh_; }
  [[nodiscard]] const BoxTree& tree() const { return tree_; }

  // Appends the solid triangles and the faces of kill volumes whose bounds overlap the box. They last as long as it.
  void gather(const Box& box, std::vector<const Triangle*>& found) const;

  // Calls `test` on a passing copy of each of the same, until it returns true.
  template <typename Test>
  bool any_triangle_in(const Box& box, const Test& test) const {
    return tree_.any_leaf_in(box, [&](const BoxTree::Leaf& leaf) {
      return std::ranges::any_of(leaf.items, [&](std::uint32_t face) {
        return mesh_.traits[face].is_obstacle() && mesh_.bounds_of(face).overlaps(box) && test(mesh_.triangle_of(face));
      });
    });
  }

  // The triangles that stop a body without killing it.
  [[nodiscard]] const std::shared_ptr<const Shape>& solids() const;

  [[nodiscard]] const RayScene& sight() const;
  // Tests one line without the ray scene.
  [[nodiscard]] std::optional<Triangle> blocker_of(const Vec3& from, const Vec3& to) const;

 private:
  [[nodiscard]] Vec3 origin() const { return bounds_.empty() ? Vec3{} : bounds_.centre(); }
  [[nodiscard]] const Triangle* triangles_of(const BoxTree::Leaf& leaf) const;
  void mark_flush_seams(int threads);

  int door_;
  ChunkMesh mesh_;
  Box bounds_;
  BoxTree tree_;
  RayDevice device_;
  mutable std::vector<std::atomic<const Triangle*>> made_;  // by leaf, an array; null until it is asked for
  mutable Once<RayScene> sight_;
  mutable Once<std::shared_ptr<const Shape>> solids_;
};

}  // namespace levelproof
