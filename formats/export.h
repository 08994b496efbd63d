// Exports a scene, optionally animated, as GLB, and a level's solid meshes as OBJ. Equal input gives equal bytes.
#pragma once

#include <string>
#include <vector>

#include "level/scene.h"

namespace levelproof {

// Positions are in the file's own units and axes.
struct NodePose {
  double time = 0;  // s
  Vec3 position{};
  Vec3 forward{0, 0, 1};  // where the node's own +z points
  Vec3 top{0, 1, 0};      // roughly where its +y points
  Vec3 scale{1, 1, 1};
};

// The first pose is the node's rest pose. With only one pose, the node is placed but not animated.
struct NodeMotion {
  int node = -1;  // one that has no parent
  std::vector<NodePose> poses{};
};

// A camera looks along its node's -z.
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

// Writes normals, and UVs of one unit a metre. A vertex that faces share gets their mean normal.
[[nodiscard]] std::string export_glb(const Scene& scene);

// For viewing only. It has no UVs, and no normals, so that faces are shaded flat.
[[nodiscard]] std::string export_glb(const Scene& scene, const Animation& animation);

// Writes only the solid meshes, in level space.
[[nodiscard]] std::string export_obj(const Level& level);

}  // namespace levelproof
