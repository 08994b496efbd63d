// What a device has loaded, by counted work. It loads the nearest chunk that it lacks, one at a time.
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
  // It keeps `spare` chunks that it has no use for, and drops those that it used longest ago.
  ChunkLoader(double triangles_a_second, int spare) : rate_(triangles_a_second), spare_(spare) {}

  // The nearest come first. The first rings of all are loaded at once, as behind a loading screen.
  void want(std::vector<ChunkCost> rings);
  void work(double seconds);

  // The finest that it has of the square; nothing if it has none.
  [[nodiscard]] std::optional<int> detail_at(const ChunkKey& square) const;
  [[nodiscard]] bool is_idle() const { return queue_.empty(); }
  [[nodiscard]] double rate() const { return rate_; }
  // At any one time, with the spare ones.
  [[nodiscard]] double most_triangles() const { return most_triangles_; }
  [[nodiscard]] double most_bytes() const { return most_bytes_; }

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
  double most_triangles_ = 0;
  double most_bytes_ = 0;
};

}  // namespace levelproof
