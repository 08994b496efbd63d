// What an importer reads from a file, or a generator makes, before names are given any meaning.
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
  int primitive = -1;
  int vertex_bytes = 32;
};

// Settings that the file attaches to a node.
struct NodeExtras {
  std::string role{};  // read in place of the node's name
  bool locked = false;
  bool one_way = false;
  bool consumable = false;
  std::string category{};
  std::string room{};
  std::vector<std::string> needs{};
  int keys = 0;
  std::map<std::string, double> grants{};
  std::vector<std::string> shuts{};
  std::vector<std::string> until{};
  Vec3 slide{};  // how a door moves as it opens; written for the game, and not read
  // By key, what is wrong with a value. On most nodes these keys mean nothing to us, so that alone is no error.
  std::map<std::string, std::string> misfits{};
  std::string kind{};  // of an item
  std::optional<double> value{};
};

// Positions are in world space, in the file's own units and axes.
struct SceneNode {
  std::string name{};
  int parent = -1;  // always an earlier node
  std::optional<Vec3> origin{};
  std::vector<ScenePart> parts{};
  NodeExtras extras{};
  bool is_light_or_camera = false;
};

// A grey picture that repeats, and darkens a material's colour.
struct Texture {
  int size = 0;      // pixels each way
  double width = 1;  // m that it covers
  std::vector<std::uint8_t> shades{};
};

struct Scene {
  std::vector<SceneNode> nodes{};
  std::vector<Material> materials{};
  std::vector<Light> lights{};
  std::string room_graph{};  // its stored form, if the file has one
  // These are written, and never read.
  std::map<int, Texture> textures{};  // by material
  std::string provenance{};           // JSON that says how the level was made
  std::vector<Image> images{};        // read, and never written
};

// The importers. They throw an InputError that gives the cause alone.
[[nodiscard]] Scene import_gltf(const std::filesystem::path& file, const std::string& bytes);
[[nodiscard]] Scene import_obj(const std::filesystem::path& file, const std::string& bytes);

// Converts units and axes, and turns nodes into meshes, markers and volumes by their names.
[[nodiscard]] Level assemble_level(Scene scene, const ImportOptions& options);

}  // namespace levelproof
