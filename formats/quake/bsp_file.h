// Parses the parts of a compiled Quake 3 map (BSP) that affect play. Positions are in Quake units, with Z up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "level/level.h"

namespace levelproof {

inline constexpr double quake_units_per_metre = 32;

struct BspShader {
  // Content flags: what a brush or a patch with this shader is made of.
  static constexpr std::uint32_t solid = 0x1;
  static constexpr std::uint32_t lava = 0x8;
  static constexpr std::uint32_t slime = 0x10;
  static constexpr std::uint32_t water = 0x20;
  static constexpr std::uint32_t player_clip = 0x10000;
  static constexpr std::uint32_t translucent = 0x20000000;

  std::string name;
  bool is_drawn;
  std::uint32_t contents;
  // Its script, which is not in the map, may say `cull none`. A plain texture has none, and so no surface flags.
  bool has_script;

  [[nodiscard]] bool is(std::uint32_t any_of) const { return (contents & any_of) != 0; }
};

// A convex solid: all that lies behind each of its planes.
struct BspBrush {
  int index;
  int shader;
  std::vector<Plane> planes;
};

struct BspFace {
  int shader;
  bool is_patch;  // curved, and solid if its shader is. Any other face is only drawn.
  Shape shape;
};

// Model 0 is the world, and each other model belongs to an entity.
struct BspModel {
  std::vector<BspBrush> brushes;
  std::vector<BspFace> faces;
};

struct BspEntity {
  int index = 0;
  std::map<std::string, std::string> values{};  // by key, in lower case; an `angle` is stored as `angles`

  // A missing or malformed value is treated as the game treats it.
  [[nodiscard]] bool has(const std::string& key) const { return values.contains(key); }
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key, double otherwise = 0) const;
  // Whether its whole part is not zero.
  [[nodiscard]] bool is_set(const std::string& key) const { return std::abs(number(key)) >= 1; }
  [[nodiscard]] Vec3 triple(const std::string& key) const;
  [[nodiscard]] bool has_flag(unsigned flag) const;
  // The `classname`, in lower case.
  [[nodiscard]] std::string kind() const;
  // CLASSNAME_INDEX.
  [[nodiscard]] std::string name() const;
  // The unit direction in which it faces.
  [[nodiscard]] Vec3 facing() const;
  // The unit direction in which it moves or pushes. Two special angles mean up and down.
  [[nodiscard]] Vec3 direction() const;
};

struct BspFile {
  std::vector<BspShader> shaders;
  std::vector<BspModel> models;
  std::vector<BspEntity> entities;
};

// Throws an InputError without the file's name.
[[nodiscard]] BspFile read_bsp(std::string_view bytes);

}  // namespace levelproof
