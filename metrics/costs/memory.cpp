#include "metrics/costs/memory.h"

#include <set>

namespace levelproof {
namespace {

constexpr std::size_t max_vertices_with_short_indices = 65535;
constexpr double mipmap_factor = 4.0 / 3;

}  // namespace

double MemoryUse::total() const {
  double sum = 0;
  for (const MemoryItem& item : items) sum += item.bytes;
  return sum;
}

MemoryUse mesh_memory_of(const Level& level, const Device& device) {
  MemoryUse use;
  std::set<int> counted;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.drawn || (mesh.primitive >= 0 && !counted.insert(mesh.primitive).second && !device.static_batching))
      continue;
    const std::size_t index_bytes = mesh.shape.vertices.size() <= max_vertices_with_short_indices ? 2 : 4;
    use.items.push_back({mesh.name, static_cast<double>(mesh.shape.vertices.size() * mesh.vertex_bytes +
                                                        3 * mesh.shape.triangles.size() * index_bytes)});
  }
  std::ranges::stable_sort(use.items, std::greater(), &MemoryItem::bytes);
  return use;
}

MemoryUse texture_memory_of(const Level& level, const Device& device) {
  std::set<int> used;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.drawn && mesh.material >= 0)
      used.insert(level.materials[mesh.material].images.begin(), level.materials[mesh.material].images.end());
  }
  // Nobody can say which meshes use the images of a material file that is missing.
  for (int index = 0; index < std::ssize(level.images) && level.materials.empty(); ++index) used.insert(index);
  MemoryUse use;
  for (const int index : used) {
    const Image& image = level.images[index];
    const double pixels = static_cast<double>(image.width) * image.height;
    if (pixels <= 0) {
      use.unknown.push_back(image.name);
    } else {
      use.items.push_back({image.name,
                           pixels * std::min(image.bytes_per_pixel, device.texture_bits / 8) * mipmap_factor,
                           std::max(image.width, image.height)});
    }
  }
  std::ranges::stable_sort(use.items, std::greater(), &MemoryItem::bytes);
  return use;
}

}  // namespace levelproof
