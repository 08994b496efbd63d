// A profile holds the settings that a level is judged by: bodies, camera, devices and the options of each check.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "level/level.h"

namespace levelproof {

enum class Locomotion : std::uint8_t { Walk, Fly, Crawl, Slither };

// A character's box is upright and axis-aligned. Its `radius` is half its width.
enum class BodyShape : std::uint8_t { Capsule, Box };

// The defaults are the player's.
struct Body {
  Locomotion moves = Locomotion::Walk;
  double height = 1.8;                   // m; a capsule is at least as tall as it is wide
  double radius = 0.3;                   // m
  double length = 0;                     // m, of a body that crawls or slithers; it is at least as long as it is wide
  double step = 0.3;                     // m, the highest ledge that it walks up
  double max_slope = 45;                 // degrees
  double speed = 5;                      // m/s
  double gravity = 9.8;                  // m/s^2
  double jump_height = 1;                // m that its feet rise; 0 if it cannot jump
  double air_acceleration = 30;          // m/s^2 of steering in the air
  double max_drop = 8;                   // m; landing further below the take-off is death
  double reach = 0.5;                    // m from its surface to what it can touch
  double attack_range = 50;              // m from its eyes to an enemy that it can attack
  double turn_rate = 360;                // degrees/s; the player turns at once
  double altitude = 2.2;                 // m from the floor to its middle, in level flight
  bool flies = false;                    // a walking body that can also fly; only the player may
  BodyShape shape = BodyShape::Capsule;  // of a walking body
  double crouch_height = 0;              // m; 0 if it cannot crouch
  double swim_speed = 2.5;               // m/s; 0 if it sinks, and walks on the bottom
  double climb_speed = 2.5;              // m/s on a ladder; 0 if it cannot climb
  bool rides = true;                     // jump pads throw it, and teleporters take it
  bool steps_in_air = false;             // it takes a step onto a ledge in the air too
  double acceleration = infinity;        // m/s^2 by which its level velocity changes on the ground, at most
  double sprint_speed = 0;               // m/s while it sprints; 0 if it cannot
  double air_jumps = 0;                  // further jumps in the air, until it lands
  double air_jump_height = 0;            // m that each of those rises; 0 for `jump_height`
  double min_jump_height = infinity;     // m that a jump rises if it is released at once
  double fall_gravity = 0;               // m/s^2 on the way down; 0 for `gravity`
  double max_fall_speed = infinity;      // m/s
  double coyote_time = 0;                // s after leaving an edge in which it can still jump
  double dash_distance = 0;              // m; 0 if it cannot dash
  double dash_time = 0.2;                // s
  double mantle_height = 0;              // m above its feet, of a ledge that it pulls itself onto
  double wall_jump_height = 0;           // m; 0 if it cannot jump off walls
  double wall_jump_speed = 0;            // m/s away from the wall; 0 for `speed`
  double glide_sink = infinity;          // m/s at which it sinks while it glides; infinity if it cannot
  double health = 100;
  double padding = 0;            // m that it keeps from every surface, on top of its size
  bool rides_edges = false;      // its round base rides up an edge as up a slope, on top of its step
  double floor_snap = infinity;  // m that it sticks to a floor that falls away under it; infinity for `step`
  double air_step = 0;      // m above its feet, of a ledge that it gets onto in the air, even without `steps_in_air`
  double leeway = 0;        // m by which the game's controller now and then gets higher
  double slope_leeway = 0;  // m, the same when it jumps up a slope that is too steep

  friend bool operator==(const Body&, const Body&) = default;
};

// The buttons of the moves that only some bodies have. A body ignores those of the moves that it lacks.
struct Buttons {
  bool release_jump = false;  // cuts a jump short
  bool sprint = false;        // held
  bool dash = false;
  bool mantle = false;  // held
  bool glide = false;   // held

  friend bool operator==(const Buttons&, const Buttons&) = default;
};

enum class Rig : std::uint8_t { Planned, SpringArm, FirstPerson };

// Distances are horizontal, and measured from the player.
struct Camera {
  Rig rig = Rig::Planned;
  double min_distance = 1.5;   // m
  double max_distance = 5;     // m
  double distance = 3;         // m, preferred; kept a little within the other two
  double altitude = 2.2;       // m above the player's feet
  double angle = 15;           // degrees that it looks down
  double radius = 0.2;         // m
  double max_speed = 14;       // m/s
  double field_of_view = 60;   // degrees, from top to bottom
  double aspect = 16.0 / 9;    // width over height
  double near_plane = 0.1;     // m
  bool is_rig_chosen = false;  // the game is known to have such a camera, even if all else is as by default

  friend bool operator==(const Camera&, const Camera&) = default;
};

enum class Culling : std::uint8_t { Frustum, Portals, Occlusion };

// A linear model of frame time, fitted to captures from a real device.
struct FrameModel {
  double base_ms = 0;
  double draw_call_ms = 0;
  double million_triangles_ms = 0;
  double light_ms = 0;  // for each light on each mesh in view
  double transparent_mesh_ms = 0;
  double error_ms = 0;  // root mean square, cross-validated
  // The maxima over the captured frames. Far beyond them, the model makes no prediction.
  double most_draw_calls = infinity;
  double most_triangles = infinity;
  double most_lights = infinity;
  double most_transparent_meshes = infinity;
};

// A machine's budget for one frame, and how the game renders on it. Infinity means no limit.
struct Device {
  std::string name = "default";
  Culling culling = Culling::Portals;
  double field_of_view = 0;     // degrees, from top to bottom; 0 for the camera's
  double aspect = 0;            // 0 for the camera's
  double far_plane = infinity;  // m
  bool stereo = false;          // everything is drawn twice
  double shadow_passes = 0;     // further times that each opaque mesh in view is drawn
  bool static_batching = false;
  bool instancing = false;
  double texture_bits = 32;  // bits a pixel, after the game's texture compression

  double draw_calls = infinity;
  double triangles = infinity;
  double vertices = infinity;
  double lights_per_mesh = infinity;
  double creatures = infinity;
  double transparent_layers = infinity;
  double texture_size = infinity;  // pixels along the longer side
  double mesh_memory_mb = infinity;
  double texture_memory_mb = infinity;
  double lightmap_memory_mb = infinity;
  double target_fps = 0;  // checked only if there is a `model` to predict frame times
  std::optional<FrameModel> model{};
  std::map<std::string, std::string> sources{};  // by key: where the figure is from
  double loading_triangles = infinity;           // triangles of streamed chunks that it can load in a second
};

// Throws InputError if there is none of that name.
[[nodiscard]] Device built_in_device(const std::string& name);

// The settings of lightmaps, and of the `lighting` check.
struct Lighting {
  double texel_density = 8;                // texels a metre, on what is seen close up
  double atlas_size = 1024;                // pixels each way
  double ambient = 0;                      // lx
  double dark = 0.05;                      // lx, below which a route is dark
  double occlusion_range = 0.6;            // m
  double occlusion_strength = 0.7;         // 0 for no ambient occlusion, 1 for all of it
  std::map<std::string, double> scales{};  // of the texel density, by the name of a room, mesh or category
};

// The settings of the `balance` check.
struct Fairness {
  double max_advantage = 0.2;      // the share by which one side's path to a goal may be shorter
  double max_win_share = 0.6;      // of one side out of two
  double max_cover_distance = 12;  // m
  double points = 4000;            // of the visibility graph, on a large map
  double matches = 200;            // of each mode
  double seed = 1;
  std::map<std::string, double> values{};  // of items, by kind
};

// The settings of the bots that play matches. They have the player's body.
struct Bots {
  double team_size = 4;
  double reaction_time = 0.3;  // s from seeing an enemy to the first shot
  double accuracy = 0.6;       // the share of shots that are on target, when it stands still and is close
  double range = 50;           // m, of the weapon
  double field_of_view = 110;  // degrees, from side to side
  double fire_rate = 4;        // shots a second
  double hits_to_kill = 4;
  double crouch = 0.55;  // of its height
};

// The settings of the `streaming` check.
struct Streaming {
  double journey = 2000;         // m from the start to where it ends
  double rings = 3;              // of chunks around the player's chunk
  double cache = 24;             // chunks that are kept after they have left the rings
  double chunk_size = 0;         // m, of a command's chunks; 0 to measure it
  double details = 3;            // levels of detail, of a command that takes one
  double seam_tolerance = 0.01;  // m
  double foot_tolerance = 0.1;   // m between the ground that is walked on and the ground that is drawn
  double enemies = 4;            // at a time
  double enemy_interval = 5;     // s, at least, from one to the next
  double seed = 1;
};

enum class Severity : std::uint8_t { Off, Warning, Error };

// What a level must contain.
struct Requirements {
  std::map<MarkerKind, int> least_counts{};
  std::vector<std::string> locked_doors{};  // IDs
};

// The built-in bodies, which take from `player` whatever they do not set.
[[nodiscard]] std::map<std::string, Body> default_bodies(const Body& player = {});

struct Profile {
  std::map<std::string, Body> bodies = default_bodies();
  bool open_edges = false;         // leaving the world is allowed
  double navmesh_cell_size = 0.3;  // m, of the game's own navmesh
  Requirements require{};
  std::map<std::string, Severity> severity{};  // by finding code
  Camera camera{};
  std::vector<Device> devices{built_in_device("default")};
  Lighting lighting{};
  Fairness balance{};
  Bots bots{};
  std::shared_ptr<const ImportRules> import_rules{};  // for ImportOptions::rules; null for the defaults
  Streaming streaming{};
  bool places_creatures = false;  // every body is run on a level that spawns no creature

  [[nodiscard]] const Body& player() const { return bodies.at(std::string(player_body)); }
  [[nodiscard]] Body& player() { return bodies.at(std::string(player_body)); }
};

// The defaults, changed by a TOML file (none if the path is empty) and then by `KEY=VALUE` overrides.
// Each of `devices` is a built-in name or a TOML file, and together they replace the file's own. Throws InputError.
[[nodiscard]] Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});
[[nodiscard]] Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                                   const std::vector<std::string>& devices);

// Throws InputError if a value is out of range.
void validate(const Profile& profile);

}  // namespace levelproof
