// Chooses the units and axes in which a file is read, and those in which the user gives and sees positions.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Each is in the order of its enumeration.
inline constexpr std::array<std::string_view, 2> up_names{"y", "z"};
inline constexpr std::array<std::string_view, 4> mirror_names{"none", "x", "y", "z"};

enum class FileOrigin : std::uint8_t {
  Generator,  // metres, with Y up
  Gltf,       // the same, if it follows the specification
  Export,     // from an engine or a modeller; only `Scene::frame` can say what its units are
  Map,        // its coordinates are already those of its editor
};

struct LevelFrames {
  Frame of_file;
  Frame of_user;
  std::string note{};  // empty unless the profile sets an engine's coordinates
};

[[nodiscard]] FileOrigin origin_of(const std::filesystem::path& file);

// The scene is still in its file's units.
[[nodiscard]] LevelFrames frames_of(const Scene& scene, FileOrigin origin, const ImportOptions& options);

[[nodiscard]] bool is_same_frame(const Frame& a, const Frame& b);

void convert_to_level_space(Shape& shape, const Frame& frame);
void convert_to_level_space(Scene& scene, const Frame& frame);

}  // namespace levelproof
