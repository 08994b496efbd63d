#include "sim/streaming/chunk_stream.h"

#include <cassert>

#include "core/parallel.h"
#include "sim/collision/chunk.h"
#include "sim/streaming/chunk_pieces.h"

namespace levelproof {
namespace {

constexpr int near_chunks = 9;
constexpr double lowest_cover_object_m = 0.8;

double triangles_in(const Level& level) {
  double count = 0;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.drawn || mesh.surface.stops_bodies) count += static_cast<double>(mesh.shape.triangles.size());
  }
  return count;
}

std::shared_ptr<const Chunk> solids_of(const Level& level, const RayDevice& device) {
  ChunkSource source;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.door < 0) source.meshes.push_back(&mesh);
  }
  for (const Volume& volume : level.volumes) {
    if (volume.kind == VolumeKind::Kill) source.kill_volumes.push_back(&volume);
  }
  return std::make_shared<const Chunk>(source, device, 1);
}

std::vector<CoverObject> cover_objects_of(const Level& level, double size) {
  std::vector<CoverObject> cover_objects;
  for (const ChunkPiece& piece : pieces_of(level, size, [](const Mesh& mesh) { return mesh.surface.stops_sight; })) {
    if (!piece.is_large && piece.bounds.size().y >= lowest_cover_object_m)
      cover_objects.push_back({piece.name, piece.bounds});
  }
  return cover_objects;
}

}  // namespace

std::vector<ChunkKey> rings_around(const ChunkKey& centre, int rings, int details) {
  std::vector<ChunkKey> keys;
  for (int x = -rings; x <= rings; ++x) {
    for (int z = -rings; z <= rings; ++z) {
      const auto ring = static_cast<int>(std::lround(std::sqrt(x * x + z * z)));
      if (ring <= rings) keys.push_back({centre.x + x, centre.z + z, std::clamp(ring - 1, 0, details - 1)});
    }
  }
  std::ranges::stable_sort(keys, {}, [&](const ChunkKey& key) {
    return (key.x - centre.x) * (key.x - centre.x) + (key.z - centre.z) * (key.z - centre.z);
  });
  return keys;
}

void ChunkStream::move_to(const ChunkKey& centre) {
  centre_ = centre;
  ++moves_;
  before_.clear();
  for (const StreamedChunk* chunk : rings_) before_.push_back(chunk->key);
  const std::vector<ChunkKey> keys = rings_around(centre, static_cast<int>(settings_.rings), supply_.details);
  std::vector<ChunkKey> missing = keys;
  std::erase_if(missing, [&](const ChunkKey& key) { return cache_.contains(key); });
  build(missing);
  rings_.clear();
  for (const ChunkKey& key : keys) {
    cache_.at(key).last_move = moves_;
    rings_.push_back(&cache_.at(key).chunk);
  }
  while (cache_.size() > keys.size() + static_cast<std::size_t>(settings_.cache))
    cache_.erase(std::ranges::min_element(cache_, {}, [](const auto& entry) { return entry.second.last_move; }));
  make_world();
}

void ChunkStream::build(const std::vector<ChunkKey>& keys) {
  if (keys.empty()) return;
  std::vector<Level> levels = supply_.make(keys, threads_);
  assert(levels.size() == keys.size());
  std::vector<StreamedChunk> chunks(keys.size());
  parallel_for(static_cast<int>(keys.size()), threads_, [&](int i) {
    ChunkEdges edges = edges_of(levels[i], supply_.size, settings_.seam_tolerance);
    std::optional<ChunkEdges> drawn = drawn_edges_of(levels[i], supply_.size, settings_.seam_tolerance);
    const double triangles = triangles_in(levels[i]);
    shift(levels[i], supply_.corner_of(keys[i]));
    chunks[i] = {keys[i], std::move(levels[i]), std::move(edges), std::move(drawn), triangles};
  });
  for (std::size_t i = 0; i < keys.size(); ++i) cache_.emplace(keys[i], Held{std::move(chunks[i]), moves_});
  built_ += static_cast<int>(keys.size());
}

void ChunkStream::make_world() {
  assert(std::ssize(rings_) >= near_chunks);
  const std::span near(rings_.data(), near_chunks);
  std::erase_if(near_, [&](const auto& entry) {
    return std::ranges::find(near, entry.first, &StreamedChunk::key) == near.end();
  });
  newly_near_.clear();
  for (const StreamedChunk* chunk : near) {
    if (near_.try_emplace(chunk->key).second) newly_near_.push_back(chunk);
  }
  parallel_for(static_cast<int>(newly_near_.size()), threads_, [&](int i) {
    const StreamedChunk& chunk = *newly_near_[i];
    near_.at(chunk.key) = {solids_of(chunk.level, device_), cover_objects_of(chunk.level, supply_.size)};
  });

  std::vector<std::shared_ptr<const Chunk>> solids;
  cover_objects_.clear();
  volumes_ = {};
  near_area_ = {};
  for (const StreamedChunk* chunk : near) {
    const NearChunk& own = near_.at(chunk->key);
    if (!own.solids->bounds().empty()) solids.push_back(own.solids);
    cover_objects_.insert(cover_objects_.end(), own.cover_objects.begin(), own.cover_objects.end());
    volumes_.volumes.insert(volumes_.volumes.end(), chunk->level.volumes.begin(), chunk->level.volumes.end());
    near_area_.add(supply_.square_of(chunk->key));
  }
  world_.emplace(std::move(solids), volumes_);
}

std::optional<double> floor_below(const World& world, const Vec3& point) {
  std::vector<const Triangle*> near;
  world.gather({{point.x, std::min(point.y, world.bounds().min.y), point.z}, point}, {}, near);
  std::optional<double> highest;
  for (const Triangle* triangle : near) {
    double height = 0;
    if (!triangle->kills && height_at(*triangle, point.x, point.z, height) && height <= point.y)
      highest = std::max(highest.value_or(height), height);
  }
  return highest;
}

}  // namespace levelproof
