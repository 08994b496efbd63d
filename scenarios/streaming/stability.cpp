// Has the first chunks made again when the journey is over, in the other order. They must come out the same.
#include <fmt/core.h>

#include "level/level_hash.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {
namespace {

constexpr std::size_t chunks_made_again = 12;

class StabilityWatch : public JourneyWatch {
 public:
  explicit StabilityWatch(const JourneySetting& setting) : setting_(setting) {}

  void see_rings() override {
    if (!keys_.empty()) return;
    const std::vector<const StreamedChunk*>& rings = setting_.stream.rings();
    for (std::size_t i = std::min(rings.size(), chunks_made_again); i-- > 0;) {
      keys_.push_back(rings[i]->key);
      hashes_.push_back(hash_of(rings[i]->level));
    }
  }

  void conclude(Report& report) override {
    const ChunkSupply& supply = setting_.stream.supply();
    std::vector<Level> again = supply.make(keys_, setting_.threads);
    std::vector<ChunkKey> changed;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      shift(again[i], supply.corner_of(keys_[i]));
      if (hash_of(again[i]) != hashes_[i]) changed.push_back(keys_[i]);
    }
    if (changed.empty()) return;
    report.findings.push_back(
        {.code = "chunk-unstable",
         .subject = supply.name_of(changed.back()),
         .position = supply.corner_of(changed.back()) + Vec3{supply.size, 0, supply.size} / 2,
         .message = fmt::format("{} came out differently when it was made again; so did {} of the {} that were tried",
                                supply.name_of(changed.back()), changed.size(), keys_.size()),
         .identity = "unstable"});
  }

 private:
  JourneySetting setting_;
  std::vector<ChunkKey> keys_;
  std::vector<std::string> hashes_;
};

}  // namespace

std::unique_ptr<JourneyWatch> watch_stability(const JourneySetting& setting) {
  return std::make_unique<StabilityWatch>(setting);
}

}  // namespace levelproof
