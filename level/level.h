// Defines the level model that every importer and generator fills. It is in world space, in metres, with Y up.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "level/geometry.h"
#include "level/input_error.h"
#include "level/room_graph.h"

namespace levelproof {

inline constexpr std::string_view player_body = "player";

enum class UpAxis : std::uint8_t { Y, Z };

// The axis to negate to convert between a left-handed editor and right-handed space.
enum class MirroredAxis : std::uint8_t { None, X, Y, Z };

// How the user's file relates to the level's space.
struct Frame {
  double scale = 1;  // m per file unit, > 0
  UpAxis up_axis = UpAxis::Y;
  MirroredAxis mirrored = MirroredAxis::None;
  double cell_size = 0;       // m, if the level is a tile map, whose cell (0, 0) begins at the origin; else 0
  bool is_side_view = false;  // the tile map stands upright in the XY plane, and the player stays in that plane

  [[nodiscard]] Vec3 to_level(const Vec3& in_file) const;
  [[nodiscard]] Vec3 to_file(const Vec3& in_level) const;
};

// Triangles need not be watertight or wound one way. Counter-clockwise is the front.
struct Shape {
  std::vector<Vec3> vertices{};
  std::vector<std::array<std::uint32_t, 3>> triangles{};
};

// A texture image. Only its size is kept.
struct Image {
  std::string name{};
  int width = 0;  // pixels; 0 if it is missing or cannot be read
  int height = 0;
  double bytes_per_pixel = 4;  // in the GPU's memory
};

struct Material {
  std::string name{};
  std::array<double, 4> base_color{1, 1, 1, 1};  // linear RGBA
  bool double_sided = false;
  bool transparent = false;
  std::array<double, 3> emission{};      // linear RGB
  std::vector<int> images{};             // indices into Level::images
  std::optional<bool> is_see_through{};  // if unset, it is so exactly when `transparent`, which means blended
};

// What a mesh stops, from both sides.
struct Surface {
  bool stops_bodies = true;
  bool stops_sight = true;
  bool stops_shots = true;
};

struct Mesh {
  std::string name{};
  Shape shape{};
  int material = -1;  // index into Level::materials
  bool drawn = true;
  Surface surface{};
  int object = -1;     // meshes with the same number >= 0 are parts of one object, which may be closed only as a whole
  int door = -1;       // index into Level::markers of the door that this mesh moves with
  std::string rule{};  // why it is not both drawn and solid
  std::string category{};       // what it is, such as "floor", "wall" or "column"
  int room = -1;                // index into RoomGraph::rooms
  int primitive = -1;           // meshes with the same number >= 0 are copies of one piece of geometry in the file
  int vertex_bytes = 32;        // of all its attributes
  int lod = 0;                  // levels by which its `_LODn` is coarser than its object's most detailed mesh
  bool lacks_collider = false;  // it is not solid only because colliders alone are; nobody declared it passable
  std::string asset{};          // what it is a part of, if its name does not say: in a Quake 3 map, its texture
  int mover = -1;               // index into Level::movers of the one that this mesh moves with
  bool is_one_way = false;      // it is solid only to feet that come down on its top
  bool is_pushable = false;     // with the other meshes of its `object`, it is a crate that the player can push
};

// Meshes that move by themselves, round and round, from time 0 on.
struct Mover {
  // At this time, a point p of the meshes is at pivot + offset + rotation * (p - pivot).
  struct Keyframe {
    double time = 0;  // s
    Vec3 offset{};
    std::array<double, 4> rotation{0, 0, 0, 1};  // a unit quaternion: x, y, z, w
  };

  std::string name{};
  Vec3 pivot{};
  // In order of time, from 0 to the period, after which it begins again. In between, it moves and turns evenly.
  std::vector<Keyframe> keyframes{};
  std::string rule{};          // what made it a mover
  bool lends_velocity = true;  // to a body that leaves it
};

enum class LightKind : std::uint8_t { Point, Spot, Directional };

struct Light {
  std::string name{};
  LightKind kind = LightKind::Point;
  Vec3 position{};
  Vec3 direction{0, -1, 0};
  std::array<double, 3> color{1, 1, 1};  // linear RGB
  double intensity = 1;                  // cd; lx for a directional light
  double range = infinity;               // m
  double inner_cone = 0;                 // degrees from the axis
  double outer_cone = 45;                // degrees from the axis
};

enum class MarkerKind : std::uint8_t { Spawn, Goal, Item, Key, Door, Link, Switch, Trigger };

struct Marker {
  std::string name{};
  MarkerKind kind = MarkerKind::Goal;
  Vec3 position{};
  std::string body{player_body};  // who starts here, or must get here
  std::string team{};
  std::string id{};                        // pairs keys with doors, and the two ends of a link
  bool far_end = false;                    // end `b` of a link
  bool one_way = false;                    // on end `a`: the link runs from `a` to `b` only
  bool locked = false;                     // a door that stays shut without its key, even if no key exists
  bool consumable = false;                 // a key that is spent on one door
  std::vector<Vec3> outline{};             // points on its own mesh; touching any of them counts too
  std::string rule{};                      // what made it a marker
  std::vector<std::string> needs{};        // of a door: the keys, switches and cleared rooms needed besides its key
  int keys = 0;                            // of a door: keys needed with its ID; 0 means one, if the level has any
  std::map<std::string, double> grants{};  // of a key: settings of the body that it raises, such as "jump_height"
  std::vector<std::string> shuts{};        // of a trigger: the doors that it shuts
  std::vector<std::string> until{};        // of a trigger: what opens them again, named as in `needs`
  Shape zone{};                            // of a trigger, or of a link that is entered: closed and convex
  std::string item_kind{};                 // of an item, such as "health"
  std::optional<double> value{};           // of an item; without one, the profile's for its kind, or 1
  std::optional<Vec3> launch{};            // of a link's end: exit velocity in m/s, with the feet at `position`
  bool is_keyless = false;                 // of a door: its format has no keys, so none can be missing
  std::vector<std::string> after{};  // of a target: what must not be skipped on the way to it, named as in `needs`
  bool is_breakable = false;         // of a door: it is a wall that a touch breaks, once its `needs` are met
  bool is_for_bots = false;          // of a link: it stands for a mover, which the player really rides
};

enum class VolumeKind : std::uint8_t { Kill, Secret, Room, Portal, Water, Ladder, Pad, Hurt, Forbidden };

struct Volume {
  std::string name{};
  VolumeKind kind = VolumeKind::Kill;
  Shape shape{};  // closed and convex; but a kill volume may be any surface, which then has no inside
  std::string rule{};
  Vec3 launch{};                // of a jump pad: m/s that it gives the body
  std::optional<Vec3> apex{};   // of a jump pad, in place of `launch`: the top of the arc from its centre
  bool is_stored_room = false;  // made from a room of a stored room graph, not from a mesh of the file
  std::string team{};           // whose players it acts on; empty for all
  double damage = 0;            // of a hurt volume: health that it takes in a second from a body that touches it
};

// Why a question is undecided. docs/commands.md explains each.
enum class DoubtKind : std::uint8_t {
  Other,
  Unproven,
  SearchLimit,
  TooLarge,
  Imprecise,
  Blocked,
  Unsupported,
  Ambiguous,
  NoSpawn,
  NoTarget,
  NothingChecked,
  Stopped,
  OutOfMemory,
};

// A question that could be neither proven nor ruled out. It makes the verdict inconclusive, unless that is a fail.
struct Doubt {
  std::string code{};  // of the finding that it might be
  std::string subject{};
  std::optional<Vec3> position{};
  std::string message{};
  DoubtKind kind = DoubtKind::Other;

  friend bool operator==(const Doubt&, const Doubt&) = default;
};

// A part of a file that has two likely readings. The level holds the likelier one, and this says how the other differs.
// It is a doubt if the verdict depends on it, and otherwise only `inspect` lists it.
struct Guess {
  Doubt doubt{};  // its message gives the line that settles it
  // Indices of those that stop bodies in only one of the readings. If the other adds a door, they are its meshes.
  std::vector<int> meshes{};
  std::vector<int> markers{};  // indices of those that the other reading lacks
  std::vector<Marker> other_markers{};
  std::vector<Volume> other_volumes{};  // each takes the place of any of its name; one with no shape only removes that
  Box swept{};  // if the meshes move in ways that are not played: all the space that they pass through
};

// A named object of a tile map that has become part of the mesh of its walls.
struct MergedObject {
  std::string name{};
  Box bounds{};
};

// These two are not part of the public interface.
struct Lore;         // a level's place names, and its factions with their flags
struct ChunkSupply;  // generates the chunks of an endless world

struct Level {
  std::string name{};
  Frame frame{};
  std::vector<Mesh> meshes{};
  std::vector<Material> materials{};
  std::vector<Light> lights{};
  std::vector<Marker> markers{};
  std::vector<Volume> volumes{};
  std::optional<RoomGraph> room_graph{};
  std::vector<Image> images{};
  bool open_edges = false;            // its format has no border, so leaving the world is allowed
  Shape navmesh{};                    // the one shipped with the level, if any
  std::vector<std::string> notes{};   // how the file was read, where that is not obvious
  std::optional<Frame> file_frame{};  // of the file itself, if `frame` is that of an engine and differs
  std::shared_ptr<const Lore> lore{};
  std::shared_ptr<const ChunkSupply> chunks{};  // for the `streaming` check
  std::vector<Doubt> doubts{};                  // about how the file was read
  bool has_navmesh_file = false;                // `navmesh` is from a file of its own
  std::vector<Guess> guesses{};
  bool has_spawn_pool = false;  // its game picks a free spawn, so two at one place never hold two bodies
  // Guesses about what is not played, whose other reading only opens ways. They can undo an error, but never make one.
  std::vector<Guess> easings{};
  std::vector<Doubt> missing_markers{};  // targets that the file has and its game deletes; each is an error
  std::optional<double> gravity{};       // m/s^2, if the file sets its own; the player's jump keeps its speed
  std::vector<MergedObject> merged_objects{};
  std::vector<Mover> movers{};
};

// What a profile says about reading levels. Only `load_profile` makes one.
struct ImportRules;

struct ImportOptions {
  Frame frame{};
  // The words that name a body in `spawn_WORD` and `goal_WORD`.
  std::vector<std::string> bodies{"bat", "mummy", "scorpion", "serpent"};
  std::shared_ptr<const ImportRules> rules{};  // a profile's `import_rules`; null for the defaults
  Vec3 player_size{0.6, 1.8, 0.6};             // m, at its lowest; a `room_*` that cannot hold it is geometry
};

// Reads a level in the format that its extension names. Throws InputError.
[[nodiscard]] Level load_level(const std::filesystem::path& file, const ImportOptions& options = {});

// Throws InputError if an index is out of range or a coordinate is unusable.
void validate(const Level& level);

// A closed box with outward-facing triangles.
[[nodiscard]] Shape box_shape(const Box& box);

[[nodiscard]] Box bounds_of(const Shape& shape);
[[nodiscard]] double area_of(const Shape& shape);
[[nodiscard]] std::string_view name_of(MarkerKind kind);
[[nodiscard]] std::string_view name_of(VolumeKind kind);
[[nodiscard]] std::string_view name_of(DoubtKind kind);

}  // namespace levelproof
