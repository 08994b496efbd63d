// Raises the doubts about how the chunks' files were read: their own, a guess that the journey touches, and drawn
// ground that has no collider.
#include <fmt/core.h>

#include "scenarios/streaming/observer.h"
#include "sim/streaming/chunk_pieces.h"

namespace levelproof {
namespace {

// Drawn ground counts if it covers this share of a chunk. It lacks a collider if solids cover less than this share of
// it.
constexpr double ground_share = 0.5;
constexpr double touching_m = 0.05;

// Seen from above. A closed mesh counts its top and its bottom.
double footprint_of(const Shape& shape) {
  double area = 0;
  for (const auto& [a, b, c] : shape.triangles)
    area += std::abs(cross(shape.vertices[b] - shape.vertices[a], shape.vertices[c] - shape.vertices[a]).y) / 2;
  return area;
}

// The name of the chunk's drawn ground, if that has no collider. Over water or a kill volume, that may be meant.
std::optional<std::string> bare_ground_of(const Level& chunk, double size) {
  const auto catches = [](const Volume& volume) {
    return volume.kind == VolumeKind::Kill || volume.kind == VolumeKind::Water;
  };
  double solid = 0;
  for (const Mesh& mesh : chunk.meshes) solid += mesh.surface.stops_bodies ? footprint_of(mesh.shape) : 0;
  if (solid >= ground_share * square(size) || std::ranges::any_of(chunk.volumes, catches)) return std::nullopt;
  for (const ChunkPiece& piece : drawn_ground_of(chunk, size)) {
    const double drawn = std::min(footprint_of(piece.shape), square(size));
    if (drawn >= ground_share * square(size) && solid < ground_share * drawn) return piece.name;
  }
  return std::nullopt;
}

class ReadingObserver : public StreamingObserver {
 public:
  explicit ReadingObserver(const StreamingContext& context) : context_(context) {}

  void see_rings() override {
    const ChunkStream& stream = context_.stream;
    for (const StreamedChunk* chunk : stream.newly_near()) {
      for (const Doubt& doubt : chunk->level.doubts) keep(doubt, chunk->key);
      if (const std::optional<std::string> name = bare_ground_of(chunk->level, stream.supply().size)) {
        keep({.code = "fall-through",
              .message =
                  fmt::format("its ground, {}, is drawn but has no collider; give it one, or name it nocol_*", *name),
              .kind = DoubtKind::Unproven},
             chunk->key);
      }
    }
    guesses_.clear();
    for (const StreamedChunk* chunk : stream.rings()) {
      if (!stream.near_area().contains(stream.supply().corner_of(chunk->key) + centre_offset())) continue;
      for (const Guess& guess : chunk->level.guesses) {
        Box bounds = guess.swept;
        for (const int mesh : guess.meshes) bounds.add(bounds_of(chunk->level.meshes[mesh].shape));
        guesses_.push_back({bounds, &guess.doubt, chunk->key});
      }
    }
  }

  void see_tick(const JourneyMoment& moment) override {
    const Body& body = context_.profile.player();
    const Box around = Box{moment.player.feet, moment.player.feet + up(body.height)}.grown(
        Vec3{body.radius + touching_m, touching_m, body.radius + touching_m});
    for (const NearGuess& guess : guesses_) {
      if (guess.bounds.overlaps(around)) keep(*guess.doubt, guess.chunk);
    }
  }

  void conclude(CheckResult& output) override {
    for (const auto& [sort, doubt] : first_) output.doubts.push_back(doubt);
  }

 private:
  struct NearGuess {
    Box bounds;
    const Doubt* doubt;
    ChunkKey chunk;
  };

  [[nodiscard]] Vec3 centre_offset() const { return Vec3{1, 0, 1} * (context_.stream.supply().size / 2); }

  // Chunks come from one generator, so the first doubt of each sort stands for all.
  void keep(const Doubt& doubt, const ChunkKey& key) {
    const auto [entry, is_new] = first_.try_emplace({doubt.code, doubt.kind}, doubt);
    if (!is_new) return;
    const ChunkSupply& supply = context_.stream.supply();
    Doubt& kept = entry->second;
    kept.message = fmt::format("{}: {}", supply.name_of(key), doubt.message);
    if (kept.subject.empty()) kept.subject = supply.name_of(key);
    if (!kept.position) kept.position = supply.corner_of(key) + centre_offset();
  }

  StreamingContext context_;
  std::vector<NearGuess> guesses_;
  std::map<std::pair<std::string, DoubtKind>, Doubt> first_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_readings(const StreamingContext& context) {
  return std::make_unique<ReadingObserver>(context);
}

}  // namespace levelproof
