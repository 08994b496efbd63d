// Estimates the GPU memory that a level's meshes and textures take up.
#pragma once

#include "level/profile.h"

namespace levelproof {

inline constexpr double bytes_per_mb = 1 << 20;

struct MemoryItem {
  std::string name;
  double bytes;
  int side = 0;  // pixels along the longer side of an image
};

struct MemoryUse {
  std::vector<MemoryItem> items;       // the largest first
  std::vector<std::string> unknown{};  // images that are missing, or cannot be read

  [[nodiscard]] double total() const;
};

// Every level of detail is loaded. Copies of a primitive share its memory, unless they are baked into static batches.
[[nodiscard]] MemoryUse mesh_memory_of(const Level& level, const Device& device);
// Counts the images that drawn meshes use, with their mipmaps.
[[nodiscard]] MemoryUse texture_memory_of(const Level& level, const Device& device);

}  // namespace levelproof
