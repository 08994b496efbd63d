// Compares the borders of every two neighbouring chunks in the rings: `chunk-seam`.
#include <fmt/core.h>

#include "core/text.h"
#include "level/positions.h"
#include "scenarios/streaming/observer.h"
#include "sim/streaming/chunk_pieces.h"

namespace levelproof {
namespace {

struct WorstSeam {
  BorderFault fault{SeamKind::Step, 0, 0, 0};
  ChunkKey first{};
  ChunkKey second{};
  Vec3 position{};
  int count = 0;
};

std::string description_of(const BorderFault& fault, bool is_between_details) {
  const std::string size = format_number(fault.size);
  if (fault.kind == SeamKind::Gap) return fmt::format("leave a gap {} m wide", size);
  if (fault.kind == SeamKind::Edge) return fmt::format("do not meet: along {} m, only one has ground", size);
  return fmt::format(
      fmt::runtime(is_between_details ? "leave a crack {} m high that no skirt covers" : "differ by {} m in height"),
      size);
}

class SeamObserver : public StreamingObserver {
 public:
  explicit SeamObserver(const StreamingContext& context) : context_(context) {}

  void see_rings() override {
    const ChunkStream& stream = context_.stream;
    std::map<ChunkKey, const StreamedChunk*> by_square;
    for (const StreamedChunk* chunk : stream.rings()) {
      by_square[{chunk->key.x, chunk->key.z}] = chunk;
      is_terraced_ = is_terraced_ || chunk->edges.is_terraced;
    }
    for (const StreamedChunk* chunk : stream.rings()) {
      for (const int axis : {0, 1}) {
        const auto next = by_square.find({chunk->key.x + 1 - axis, chunk->key.z + axis});
        if (next != by_square.end() && (stream.is_new(chunk->key) || stream.is_new(next->second->key)))
          compare(*chunk, *next->second, axis);
      }
    }
  }

  void conclude(CheckResult& output) override {
    output.metrics["streaming.borders_compared"] = compared_;
    double widest = 0;
    for (const auto& [sort, seam] : worst_) {
      const auto [kind, is_between_details] = sort;
      if (kind != SeamKind::Edge) widest = std::max(widest, seam.fault.size);
      // Where chunks of equal detail do not meet, that is the only cause to report.
      if (is_between_details && worst_.contains({kind, false})) continue;
      const ChunkSupply& supply = context_.stream.supply();
      output.findings.push_back(
          {.code = "chunk-seam",
           .subject = supply.name_of(seam.first),
           .position = seam.position,
           .message = fmt::format("{} and {} {} at {}; {} of {} borders are like it, and this is the worst",
                                  supply.name_of(seam.first), supply.name_of(seam.second),
                                  description_of(seam.fault, is_between_details),
                                  format_position(context_.frame, seam.position), seam.count, compared_),
           .identity = fmt::format("seam {} {}", static_cast<int>(kind), is_between_details)});
    }
    output.metrics["streaming.worst_seam_m"] = widest;
  }

 private:
  // Colliders are compared with colliders, and what is drawn with what is drawn. A coarse chunk may have no collider.
  [[nodiscard]] std::optional<BorderFault> fault_of(const StreamedChunk& first, const StreamedChunk& second, int axis,
                                                    SeamRule rule) const {
    const double tolerance = context_.profile.streaming.seam_tolerance;
    const bool has_colliders = first.drawn_edges || second.drawn_edges;
    if (!has_colliders || (has_solids(first.level) && has_solids(second.level))) {
      const std::optional<BorderFault> fault = fault_between(first.edges, second.edges, axis, rule, tolerance);
      if (fault || !has_colliders) return fault;
    }
    return fault_between(first.drawn_edges ? *first.drawn_edges : first.edges,
                         second.drawn_edges ? *second.drawn_edges : second.edges, axis, SeamRule::Skirted, tolerance);
  }

  void compare(const StreamedChunk& first, const StreamedChunk& second, int axis) {
    ++compared_;
    const bool is_between_details = first.key.detail != second.key.detail;
    // Two coarse chunks are seen only from afar, so skirts will do for them too. In a world of terraces, a step that
    // has its riser is intended, even between two chunks that happen to be flat.
    const SeamRule rule =
        is_terraced_ || first.key.detail + second.key.detail > 0 ? SeamRule::Skirted : SeamRule::Exact;
    const std::optional<BorderFault> fault = fault_of(first, second, axis, rule);
    if (!fault) return;
    WorstSeam& worst = worst_[{fault->kind, is_between_details}];
    ++worst.count;
    // Of those that are as bad, the first is the nearest to the start.
    if (fault->size <= worst.fault.size + same_size_m) return;
    const Vec3 along = axis == 0 ? Vec3{0, fault->height, fault->along} : Vec3{fault->along, fault->height, 0};
    worst = {*fault, first.key, second.key, context_.stream.supply().corner_of(second.key) + along, worst.count};
  }

  static constexpr double same_size_m = 5e-4;

  StreamingContext context_;
  int compared_ = 0;
  bool is_terraced_ = false;
  std::map<std::pair<SeamKind, bool>, WorstSeam> worst_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_seams(const StreamingContext& context) {
  return std::make_unique<SeamObserver>(context);
}

}  // namespace levelproof
