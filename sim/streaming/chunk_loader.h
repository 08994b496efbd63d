// Simulates a device that loads chunks at a fixed rate of triangles: one at a time, the nearest missing one first.
#pragma once

#include <map>

#include "level/chunk_supply.h"

namespace levelproof {

struct ChunkCost {
  ChunkKey key;
  double triangles;
  double bytes;
};

class ChunkLoader {
 public:
  // It keeps up to `spare` unused chunks, and evicts the least recently used.
  ChunkLoader(double triangles_a_second, int spare) : rate_(triangles_a_second), spare_(spare) {}

  // Sets the wanted chunks, nearest first. Those of the first call load at once, as behind a loading screen.
  void want(std::vector<ChunkCost> rings);
  void work(double seconds);

  // The finest level of detail that is loaded for the square, if any.
  [[nodiscard]] std::optional<int> detail_at(const ChunkKey& square) const;
  [[nodiscard]] bool is_idle() const { return queue_.empty(); }
  [[nodiscard]] double rate() const { return rate_; }
  // The peaks of what was loaded at once, spare chunks included.
  [[nodiscard]] double most_triangles() const { return max_triangles_; }
  [[nodiscard]] double max_bytes() const { return max_bytes_; }

 private:
  struct Resident {
    ChunkCost cost;
    int last_wanted;
  };

  void keep(const ChunkCost& chunk);
  void drop_spare();

  double rate_;
  int spare_;
  int wants_ = 0;
  std::map<ChunkKey, Resident> resident_;
  std::vector<ChunkCost> queue_;  // the next is last
  double done_ = 0;               // triangles of the next
  double triangles_ = 0;
  double bytes_ = 0;
  double max_triangles_ = 0;
  double max_bytes_ = 0;
};

}  // namespace levelproof
