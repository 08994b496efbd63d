// Generates the first chunks again after the journey, in reverse order, and reports any that differ: `chunk-unstable`.
#include <fmt/core.h>

#include "level/level_hash.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {
namespace {

constexpr std::size_t chunks_made_again = 12;

class StabilityObserver : public StreamingObserver {
 public:
  explicit StabilityObserver(const StreamingContext& context) : context_(context) {}

  void see_rings() override {
    if (!keys_.empty()) return;
    const std::vector<const StreamedChunk*>& rings = context_.stream.rings();
    for (std::size_t i = std::min(rings.size(), chunks_made_again); i-- > 0;) {
      keys_.push_back(rings[i]->key);
      hashes_.push_back(hash_of(rings[i]->level));
    }
  }

  void conclude(CheckResult& output) override {
    const ChunkSupply& supply = context_.stream.supply();
    std::vector<Level> again = supply.make(keys_, context_.threads);
    std::vector<ChunkKey> changed;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      shift(again[i], supply.corner_of(keys_[i]));
      if (hash_of(again[i]) != hashes_[i]) changed.push_back(keys_[i]);
    }
    if (changed.empty()) return;
    output.findings.push_back(
        {.code = "chunk-unstable",
         .subject = supply.name_of(changed.back()),
         .position = supply.corner_of(changed.back()) + Vec3{supply.size, 0, supply.size} / 2,
         .message = fmt::format("{} came out differently when it was made again; so did {} of the {} that were tried",
                                supply.name_of(changed.back()), changed.size(), keys_.size()),
         .identity = "unstable"});
  }

 private:
  StreamingContext context_;
  std::vector<ChunkKey> keys_;
  std::vector<std::string> hashes_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_stability(const StreamingContext& context) {
  return std::make_unique<StabilityObserver>(context);
}

}  // namespace levelproof
