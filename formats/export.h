// Writes levels. The same input gives the same bytes.
#pragma once

#include <string>
#include <vector>

#include "level/scene.h"

namespace levelproof {

struct NodePose {
  double time = 0;  // s
  Vec3 position{};
  Vec3 forward{0, 0, 1};  // where the node's own +z points
  Vec3 top{0, 1, 0};      // about where its +y does
  Vec3 scale{1, 1, 1};
};

// It rests in its first pose. With no other, it is only placed.
struct NodeMotion {
  int node = -1;  // one that has no parent
  std::vector<NodePose> poses{};
};

// It looks along its node's -z.
struct SceneCamera {
  int node = -1;
  double field_of_view = 0;  // degrees, from top to bottom
  double aspect = 0;
  double near_plane = 0;
};

struct Animation {
  std::string name{};
  std::vector<NodeMotion> motions{};
  std::vector<SceneCamera> cameras{};
};

// With normals, and texture coordinates of one unit a metre. A vertex that faces share gets their mean normal.
[[nodiscard]] std::string export_glb(const Scene& scene);

// To be watched: it has no normals, so that faces are shaded flat, and no texture coordinates.
[[nodiscard]] std::string export_glb(const Scene& scene, const Animation& animation);

// The solid meshes alone, in the level's space.
[[nodiscard]] std::string export_obj(const Level& level);

}  // namespace levelproof
