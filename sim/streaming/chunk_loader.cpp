#include "sim/streaming/chunk_loader.h"

#include <cassert>

namespace levelproof {

void ChunkLoader::want(std::vector<ChunkCost> rings) {
  assert(done_ == 0 || !queue_.empty());
  ++wants_;
  for (const ChunkCost& chunk : rings) {
    if (wants_ == 1) keep(chunk);
    if (const auto found = resident_.find(chunk.key); found != resident_.end()) found->second.last_wanted = wants_;
  }
  std::erase_if(rings, [&](const ChunkCost& chunk) { return resident_.contains(chunk.key); });
  std::ranges::reverse(rings);
  // A chunk that has begun to load is finished first, if it is still wanted.
  const auto begun = done_ > 0 ? std::ranges::find(rings, queue_.back().key, &ChunkCost::key) : rings.end();
  if (begun != rings.end()) std::rotate(begun, begun + 1, rings.end());
  if (begun == rings.end()) done_ = 0;
  queue_ = std::move(rings);
  drop_spare();
}

void ChunkLoader::work(double seconds) {
  if (queue_.empty()) return;
  done_ += rate_ * seconds;
  while (!queue_.empty() && done_ >= queue_.back().triangles) {
    done_ -= queue_.back().triangles;
    keep(queue_.back());
    queue_.pop_back();
    drop_spare();
  }
  if (queue_.empty()) done_ = 0;
}

std::optional<int> ChunkLoader::detail_at(const ChunkKey& square) const {
  const auto found = resident_.lower_bound({square.x, square.z, 0});
  if (found == resident_.end() || found->first.x != square.x || found->first.z != square.z) return std::nullopt;
  return found->first.detail;
}

void ChunkLoader::keep(const ChunkCost& chunk) {
  assert(!resident_.contains(chunk.key));
  resident_.emplace(chunk.key, Resident{chunk, wants_});
  triangles_ += chunk.triangles;
  bytes_ += chunk.bytes;
  max_triangles_ = std::max(max_triangles_, triangles_);
  max_bytes_ = std::max(max_bytes_, bytes_);
}

// A chunk stays in use until the level of detail that replaces it has loaded.
void ChunkLoader::drop_spare() {
  std::vector<std::pair<int, ChunkKey>> spare;
  for (const auto& entry : resident_) {
    const ChunkKey& key = entry.first;
    const auto is_of_square = [&](const ChunkCost& chunk) { return chunk.key.x == key.x && chunk.key.z == key.z; };
    if (entry.second.last_wanted != wants_ && std::ranges::none_of(queue_, is_of_square))
      spare.emplace_back(entry.second.last_wanted, key);
  }
  std::sort(spare.begin(), spare.end());
  for (int i = 0; i < std::ssize(spare) - spare_; ++i) {
    const auto dropped = resident_.find(spare[i].second);
    triangles_ -= dropped->second.cost.triangles;
    bytes_ -= dropped->second.cost.bytes;
    resident_.erase(dropped);
  }
}

}  // namespace levelproof
