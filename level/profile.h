// The settings that a level is judged by.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "level/level.h"

namespace levelproof {

enum class Locomotion : std::uint8_t { Walk, Fly, Crawl, Slither };

// The defaults are the player's.
struct Body {
  Locomotion moves = Locomotion::Walk;
  double height = 1.8;           // m; a walker is at least as tall as it is wide
  double radius = 0.3;           // m
  double length = 0;             // m, of a body that crawls or slithers; it is at least as long as it is wide
  double step = 0.3;             // m, the highest ledge that it walks up
  double max_slope = 45;         // degrees
  double speed = 5;              // m/s
  double gravity = 9.8;          // m/s^2
  double jump_height = 1;        // m that its feet rise; 0 if it cannot jump
  double air_acceleration = 30;  // m/s^2 of steering in the air
  double max_drop = 8;           // m; landing further below the take-off is death
  double reach = 0.5;            // m from its surface to what it can touch
  double attack_range = 50;      // m from its eyes to an enemy that it can attack
  double turn_rate = 360;        // degrees/s; the player turns at once
  double altitude = 2.2;         // m from the floor to its middle, in level flight
  bool flies = false;            // a walker that can also take off; only the player may

  friend bool operator==(const Body&, const Body&) = default;
};

enum class Rig : std::uint8_t { Planned, SpringArm, FirstPerson };

// Distances are in plan, from the player.
struct Camera {
  Rig rig = Rig::Planned;
  double min_distance = 1.5;  // m
  double max_distance = 5;    // m
  double distance = 3;        // m that it likes best; kept a little within the other two
  double altitude = 2.2;      // m above the player's feet
  double angle = 15;          // degrees that it looks down
  double radius = 0.2;        // m
  double max_speed = 14;      // m/s
  double field_of_view = 60;  // degrees, from top to bottom
  double aspect = 16.0 / 9;   // width over height
  double near_plane = 0.1;    // m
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

  [[nodiscard]] const Body& player() const { return bodies.at(std::string(player_body)); }
  [[nodiscard]] Body& player() { return bodies.at(std::string(player_body)); }
};

// The defaults, changed by a TOML file (none if the path is empty) and then by `KEY=VALUE` overrides.
// Throws InputError.
[[nodiscard]] Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

// Throws InputError if a value is out of range.
void validate(const Profile& profile);

}  // namespace levelproof
