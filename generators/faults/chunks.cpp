// Plants faults in an endless, streamed world. They change how its chunks are made, so they cannot be saved in a file.
#include <atomic>

#include "generators/faults/faults.h"
#include "generators/shapes.h"

namespace levelproof::faults {
namespace {

using ChunkChange = std::function<void(Level& chunk, const ChunkKey& key)>;

constexpr Surface foliage{.stops_bodies = false, .stops_shots = false};
constexpr Vec3 prop_place{5, 0, 5};  // m from a chunk's corner
constexpr int plain_statue_triangles = 200;

const ChunkSupply& supply_of(const Planting& planting) {
  if (!planting.scene.chunks) refuse("a world that goes on in chunks");
  return *planting.scene.chunks;
}

// The finding may be anywhere along the journey.
void change_chunks(Planting& planting, const ChunkChange& change) {
  ChunkSupply supply = supply_of(planting);
  supply.make = [make = supply.make, change](std::span<const ChunkKey> keys, int threads) {
    std::vector<Level> chunks = make(keys, threads);
    for (std::size_t i = 0; i < keys.size(); ++i) change(chunks[i], keys[i]);
    return chunks;
  };
  planting.scene.chunks = std::make_shared<const ChunkSupply>(std::move(supply));
  planting.range = infinity;
}

// The highest of the solid vertices that are horizontally nearest to the point.
Vec3 ground_near(const Level& chunk, const Vec3& point) {
  Vec3 nearest{infinity, 0, 0};
  for (const Mesh& mesh : chunk.meshes) {
    for (const Vec3& vertex : mesh.shape.vertices) {
      const auto rank = [&](const Vec3& one) { return std::pair(horizontal_distance(one, point), -one.y); };
      if (mesh.surface.stops_bodies && rank(vertex) < rank(nearest)) nearest = vertex;
    }
  }
  return nearest;
}

void add_statue(Level& chunk, int triangles) {
  chunk.meshes.push_back(
      {.name = "statue", .shape = statue_shape(ground_near(chunk, prop_place), triangles), .surface = foliage});
}

// Raises one of the chunks next to the first.
void raised_chunk(Planting& planting) {
  const ChunkKey raised{planting.random.chance(0.5) ? 1 : -1, planting.random.below(3) - 1};
  change_chunks(planting, [raised, rise = planting.size](Level& chunk, const ChunkKey& key) {
    if (key.x == raised.x && key.z == raised.z) shift(chunk, up(rise));
  });
  const ChunkSupply& supply = supply_of(planting);
  planting.position = supply.corner_of(raised) + Vec3{supply.size / 2, 0, supply.size / 2};
  planting.range = supply.size;
}

// A post's height comes from how many chunks were made before it. The twin's comes from the chunk's place.
void unseeded_chunks(Planting& planting) {
  const auto made = std::make_shared<std::atomic<std::int64_t>>(0);
  change_chunks(planting, [made, is_twin = planting.is_twin](Level& chunk, const ChunkKey& key) {
    const Vec3 foot = ground_near(chunk, prop_place);
    const double height = 1 + 0.001 * static_cast<double>(is_twin ? std::abs(key.x + key.z) : ++*made);
    chunk.meshes.push_back({.name = "post", .shape = block_shape(foot, {0.2, height, 0.2}, 0), .surface = foliage});
  });
}

// Lifts the drawn ground above its collider.
void sunken_collider(Planting& planting) {
  change_chunks(planting, [rise = planting.size](Level& chunk, const ChunkKey&) {
    for (std::size_t i = chunk.meshes.size(); i-- > 0;) {
      Mesh& solid = chunk.meshes[i];
      if (!solid.drawn || !solid.surface.stops_bodies) continue;
      Mesh drawn = solid;
      drawn.surface.stops_bodies = false;
      solid.drawn = solid.surface.stops_sight = false;
      for (Vec3& vertex : drawn.shape.vertices) vertex.y += rise;
      chunk.meshes.push_back(std::move(drawn));
    }
  });
}

// Beyond the first nine chunks, only the ground along the borders is there. The twin keeps all of it.
void hollow_chunks(Planting& planting) {
  const double rim = planting.random.uniform(5, 9);
  const double size = supply_of(planting).size;
  const Box hollow{{rim, -infinity, rim}, {size - rim, infinity, size - rim}};
  change_chunks(planting, [hollow, is_twin = planting.is_twin](Level& chunk, const ChunkKey& key) {
    if (is_twin || key.detail > 0 || std::max(std::abs(key.x), std::abs(key.z)) < 2) return;
    chunk.volumes.clear();
    for (Mesh& mesh : chunk.meshes) {
      std::erase_if(mesh.shape.triangles, [&](const auto& corners) {
        return std::ranges::all_of(corners, [&](auto corner) { return hollow.contains(mesh.shape.vertices[corner]); });
      });
    }
  });
}

// The device's memory is exceeded, because 61 chunks are resident and a triangle takes at least 12 bytes.
void heavy_chunks(Planting& planting) {
  const int triangles = planting.is_twin ? plain_statue_triangles : 24'000 + planting.random.below(6000);
  change_chunks(planting, [triangles](Level& chunk, const ChunkKey&) { add_statue(chunk, triangles); });
}

// One chunk of full detail takes the device 30 s, in which the player runs 150 m.
void slow_chunks(Planting& planting) {
  const int triangles = planting.is_twin ? plain_statue_triangles : 120'000 + planting.random.below(20'000);
  change_chunks(planting, [triangles](Level& chunk, const ChunkKey& key) {
    if (key.detail == 0) add_statue(chunk, triangles);
  });
}

// Each chunk has nine bats in the air. The twin's are in thick leaves.
void enemies_in_the_open(Planting& planting) {
  const double altitude = planting.random.uniform(5, 8);
  const double size = supply_of(planting).size;
  change_chunks(planting, [=, is_twin = planting.is_twin](Level& chunk, const ChunkKey&) {
    for (const double x : {0.2, 0.5, 0.8}) {
      for (const double z : {0.2, 0.5, 0.8}) {
        const Vec3 place = ground_near(chunk, Vec3{x, 0, z} * size) + up(altitude);
        chunk.markers.push_back({"spawn_bat_planted", MarkerKind::Spawn, place, "bat"});
        if (is_twin)
          chunk.meshes.push_back(
              {.name = "leaves", .shape = box_shape(Box{place, place}.grown(1)), .surface = foliage});
      }
    }
  });
}

}  // namespace

std::vector<CommonFault> chunk_faults() {
  return {
      {{"raised-chunk", "chunk-seam", "a chunk lies higher than its neighbours"}, raised_chunk, {{0.25, 0.01, 0}}},
      {{"unseeded-chunks", "chunk-unstable", "chunks depend on the order in which they are made"}, unseeded_chunks},
      {{"sunken-collider", "off-ground", "the solid ground lies under the drawn"}, sunken_collider, {{0.4, 0.1, 0}}},
      {{"hollow-chunks", "fall-through", "far chunks lack the middle of their ground"}, hollow_chunks},
      {{"heavy-chunks", "over-resident", "statues in every chunk break device.mesh_memory_mb=16"}, heavy_chunks},
      {{"slow-chunks", "outran-loading", "statues in near chunks break device.loading_triangles=4000"}, slow_chunks},
      {{"enemies-in-the-open", "spawn-in-view", "each chunk's bats appear in the open air"}, enemies_in_the_open},
  };
}

}  // namespace levelproof::faults
