// Streams chunks around a moving player, in rings of falling detail with a bounded cache. The nearest nine chunks form
// the collision world.
#pragma once

#include <map>

#include "level/chunk_supply.h"
#include "level/profile.h"
#include "sim/collision/ray_scene.h"
#include "sim/collision/world.h"
#include "sim/streaming/chunk_edges.h"

namespace levelproof {

// The keys of the chunks in circular rings, nearest first. The centre and the eight chunks that touch it have full
// detail. Each further ring has one level less, down to the coarsest.
[[nodiscard]] std::vector<ChunkKey> rings_around(const ChunkKey& centre, int rings, int details);

struct StreamedChunk {
  ChunkKey key;
  Level level;  // where it lies in the world
  ChunkEdges edges;
  std::optional<ChunkEdges> drawn_edges;  // if it has colliders apart from its drawn ground
  double triangles;                       // drawn or solid
};

// Something to hide behind.
struct CoverObject {
  std::string name;
  Box bounds;
};

class ChunkStream {
 public:
  // The supply must outlive it.
  ChunkStream(const ChunkSupply& supply, const Streaming& settings, int threads)
      : supply_(supply), settings_(settings), threads_(threads) {}

  // Builds the missing chunks in parallel. It invalidates all references that the stream returned before.
  void move_to(const ChunkKey& centre);

  [[nodiscard]] const ChunkSupply& supply() const { return supply_; }
  [[nodiscard]] const ChunkKey& centre() const { return centre_; }
  // The nearest first.
  [[nodiscard]] const std::vector<const StreamedChunk*>& rings() const { return rings_; }
  // Whether the last move brought it into the rings.
  [[nodiscard]] bool is_new(const ChunkKey& key) const { return std::ranges::find(before_, key) == before_.end(); }

  // These four describe the nearest nine chunks. The area is horizontal.
  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] const std::vector<CoverObject>& cover_objects() const { return cover_objects_; }
  [[nodiscard]] const std::vector<const StreamedChunk*>& newly_near() const { return newly_near_; }
  [[nodiscard]] const Box& near_area() const { return near_area_; }

  [[nodiscard]] int built() const { return built_; }
  [[nodiscard]] int held() const { return static_cast<int>(cache_.size()); }

 private:
  struct Held {
    StreamedChunk chunk;
    int last_move;
  };
  struct NearChunk {
    std::shared_ptr<const Chunk> solids;
    std::vector<CoverObject> cover_objects;
  };

  void build(const std::vector<ChunkKey>& keys);
  void make_world();

  const ChunkSupply& supply_;
  Streaming settings_;
  int threads_;
  RayDevice device_;
  ChunkKey centre_;
  int moves_ = 0;
  int built_ = 0;
  std::map<ChunkKey, Held> cache_;
  std::vector<const StreamedChunk*> rings_;
  std::vector<ChunkKey> before_;
  std::map<ChunkKey, NearChunk> near_;
  std::vector<const StreamedChunk*> newly_near_;
  std::vector<CoverObject> cover_objects_;
  Box near_area_;
  Level volumes_;
  std::optional<World> world_;
};

// The height of the highest solid at or below the point.
[[nodiscard]] std::optional<double> floor_below(const World& world, const Vec3& point);

}  // namespace levelproof
