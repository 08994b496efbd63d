// Defines the scene that an importer or a generator makes, before its names are interpreted to assemble a Level.
#pragma once

#include <functional>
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
  // By key, why its value is invalid. That is an error only on a node for which the key has a meaning.
  std::map<std::string, std::string> invalid_values{};
  std::string kind{};  // of an item
  std::optional<double> value{};
  std::optional<Vec3> launch{};      // of a jump pad: units a second
  std::optional<Vec3> apex{};        // of a jump pad
  std::optional<bool> solid{};       // overrules every other rule, for the node and its children
  std::vector<Vec3> path{};          // of a mover: offsets from where it stands, in the scene's units and axes
  std::optional<double> speed{};     // m/s along its `path`; 0 keeps an animated node still
  std::optional<double> wait{};      // s at each end of its `path`
  std::optional<double> damage{};    // of a hurt volume: health a second
  std::vector<std::string> after{};  // of a target
  std::string lane{};                // of a goal in the gym: JSON for whoever plays it; written, and not read
};

// What the file's own physics data declares a node's parts to be. A filtered shape does not collide with the player.
enum class NodePhysics : std::uint8_t { Unstated, Collider, Trigger, Filtered };

// Positions are in world space, in the file's own units and axes.
struct SceneNode {
  std::string name{};
  int parent = -1;  // always an earlier node
  std::optional<Vec3> origin{};
  std::vector<ScenePart> parts{};
  NodeExtras extras{};
  bool is_never_marker = false;                 // it is a light, a camera or a bone
  NodePhysics physics = NodePhysics::Unstated;  // the parts of a collider or a trigger are never drawn
  bool is_hidden = false;                       // the file says that it is not drawn, nor its children
  std::string rule{};                           // what gave it its `extras.role`, if not the file's extras
  bool is_role_respelt = false;      // its `extras.role` is just its name, respelt as the naming rules expect
  std::array<Vec3, 3> axes{};        // its own, each as long as it is scaled; zero if the format has none
  std::string why_maybe_passable{};  // if the file leaves open whether its parts stop the player: a clause that says so
  std::string how_to_settle{};       // that question, if not by its `solid` extra
  std::optional<Box> swept{};  // if its parts move or deform as no mover can: all the space that they pass through
  std::string mesh_name{};     // if the file names its mesh apart from the node
  int body = -1;               // the kinematic or dynamic body that it is part of: this node or an ancestor
  int mover = -1;              // index into Scene::movers: how it and its children move, besides what those above it do
};

// A tiling greyscale texture that darkens a material's colour.
struct Texture {
  int size = 0;      // pixels each way
  double width = 1;  // m that it covers
  std::vector<std::uint8_t> shades{};
};

struct Scene {
  std::vector<SceneNode> nodes{};
  std::vector<Material> materials{};
  std::vector<Light> lights{};
  std::string room_graph{};                     // its stored form, if the file has one
  std::string lore{};                           // likewise
  std::shared_ptr<const ChunkSupply> chunks{};  // of a generator of an endless world; never stored
  std::vector<Mover> movers{};                  // of `nodes` and of `meshes`
  // These are written to files, and never read back.
  std::map<int, Texture> textures{};  // by material
  std::string provenance{};           // JSON that says how the level was made
  // These are read from files, and never written.
  std::vector<Image> images{};
  std::optional<Frame> frame{};  // if the format itself says what its units and axes are
  bool open_edges = false;
  bool has_spawn_pool = false;
  std::vector<std::string> notes{};
  std::vector<Doubt> doubts{};  // each keeps the level from passing, and one that is Ambiguous from failing too
  // Formats with entity classes of their own fill these directly, and the naming rules do not apply to them. Mesh::door
  // is an index into these markers, and Mesh::mover into the scene's movers.
  std::vector<Mesh> meshes{};
  std::vector<Marker> markers{};
  std::vector<Volume> volumes{};
  bool only_colliders = false;           // its world is solid only where it has colliders, even if this file has none
  std::vector<Guess> guesses{};          // their indices are into these meshes and markers
  std::vector<Guess> easings{};          // likewise
  std::vector<Doubt> missing_markers{};  // targets that the file has and its game deletes; each is an error
  std::optional<double> gravity{};       // m/s^2, if the file sets its own
  std::vector<MergedObject> merged_objects{};
};

// Converts units and axes, and turns nodes into meshes, markers and volumes by their names.
[[nodiscard]] Level assemble_level(Scene scene, const ImportOptions& options);

// Adds markers and settings from outside the file, before names are interpreted. The scene is already in the level's
// space, and the frame is that of the user's coordinates.
using Annotate = std::function<void(Scene&, const Frame&)>;

// As `assemble_level`, for a scene that was read from `file`.
[[nodiscard]] Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options,
                                  const Annotate& annotate);

}  // namespace levelproof
