// What an importer reads from a file, before names are given any meaning.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "level/level.h"

namespace levelproof {

struct ScenePart {
  Shape shape;
  int material = -1;
};

// Settings that the file attaches to a node.
struct NodeExtras {
  std::string role;  // read in place of the node's name
  bool locked = false;
  bool one_way = false;
  bool consumable = false;
};

// Positions are in world space, in the file's own units and axes.
struct SceneNode {
  std::string name;
  int parent = -1;  // always an earlier node
  std::optional<Vec3> origin;
  std::vector<ScenePart> parts;
  NodeExtras extras;
  bool is_light_or_camera = false;
};

struct Scene {
  std::vector<SceneNode> nodes;
  std::vector<Material> materials;
  std::vector<Light> lights;
};

// The importers. They throw an InputError that gives the cause alone.
[[nodiscard]] Scene import_gltf(const std::filesystem::path& file, const std::string& bytes);
[[nodiscard]] Scene import_obj(const std::filesystem::path& file, const std::string& bytes);

// Converts units and axes, and turns nodes into meshes, markers and volumes by their names.
[[nodiscard]] Level assemble_level(Scene scene, const ImportOptions& options);

}  // namespace levelproof
