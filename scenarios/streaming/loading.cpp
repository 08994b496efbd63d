// Simulates each device's chunk loading, and reports `outran-loading` and `over-resident`.
#include <fmt/core.h>

#include "core/text.h"
#include "level/positions.h"
#include "metrics/costs/memory.h"
#include "scenarios/streaming/observer.h"
#include "sim/streaming/chunk_loader.h"

namespace levelproof {
namespace {

constexpr int ticks_per_look = 6;
constexpr double look_s = ticks_per_look * tick_s;
// The rate that the journey needs is found by a ladder of loaders that run side by side, each this much faster than the
// last.
constexpr double rung_ratio = 1.1;
constexpr double lowest_rung = 10;
constexpr double highest_rung = 1e9;
// A journey shows the steady rate once it is this many times as long as the radius of the rings.
constexpr double telling_rings = 4;

struct Shortage {
  ChunkKey square;
  bool is_underfoot;
};

struct DeviceRun {
  const Device& device;
  ChunkLoader loader;
  double late_s = 0;
  double waiting_s = 0;
  double longest_wait_s = 0;
  std::optional<Shortage> first{};
  Vec3 first_at{};
  double first_time_s = 0;
};

class LoadingObserver : public StreamingObserver {
 public:
  explicit LoadingObserver(const StreamingContext& context) : context_(context) {
    const auto spare = static_cast<int>(context.profile.streaming.cache);
    for (const Device& device : context.profile.devices) runs_.push_back({device, {device.loading_triangles, spare}});
    for (int rung = 0; lowest_rung * std::pow(rung_ratio, rung) < highest_rung; ++rung)
      ladder_.emplace_back(std::ceil(lowest_rung * std::pow(rung_ratio, rung)), spare);
  }

  void see_rings() override {
    std::vector<ChunkCost> costs;
    for (DeviceRun& run : runs_) {
      costs.clear();
      for (const StreamedChunk* chunk : context_.stream.rings())
        costs.push_back({chunk->key, chunk->triangles, mesh_memory_of(chunk->level, run.device).total()});
      run.loader.want(costs);
    }
    for (ChunkLoader& loader : ladder_) loader.want(costs);
  }

  void see_tick(const JourneyMoment& moment) override {
    if (moment.tick % ticks_per_look != 0) return;
    journey_s_ += look_s;
    last_at_ = moment.player.feet;
    for (DeviceRun& run : runs_) look_at(run, moment);
    std::size_t failed = 0;
    for (std::size_t rung = 0; rung < ladder_.size(); ++rung) {
      ladder_[rung].work(look_s);
      if (shortage_of(ladder_[rung], moment)) failed = rung + 1;
    }
    ladder_.erase(ladder_.begin(), ladder_.begin() + static_cast<std::ptrdiff_t>(failed));
  }

  void conclude(CheckResult& output) override {
    if (!ladder_.empty()) output.metrics["streaming.needed_triangles_per_s"] = ladder_.front().rate();
    const Streaming& rules = context_.profile.streaming;
    if (const double telling = telling_rings * rules.rings * context_.stream.supply().size; rules.journey < telling) {
      output.notes.push_back({NoteKind::Remark, fmt::format("the rings were loaded at the start, so a journey of under "
                                                            "{:.0f} m asks less of a device than a long one",
                                                            telling)});
    }
    for (const DeviceRun& run : runs_) {
      const double memory_mb = run.loader.max_bytes() / bytes_per_mb;
      for (const auto& [name, value] : {std::pair{"streaming.resident_mb", memory_mb},
                                        {"streaming.resident_triangles", run.loader.most_triangles()},
                                        {"streaming.late_s", run.late_s}})
        output.metrics[name] = std::max(output.metrics[name], value);
      if (run.first) output.findings.push_back(outran(run));
      if (memory_mb > run.device.mesh_memory_mb) output.findings.push_back(overfull(run, memory_mb));
      if (std::isinf(run.device.loading_triangles)) {
        output.notes.push_back(
            {NoteKind::LeftOut,
             fmt::format("{} has no device.loading_triangles, so outran-loading was not checked on it",
                         run.device.name)});
      }
    }
  }

 private:
  // The player needs full detail under its feet, and the camera needs some ground out to half of the further rings.
  [[nodiscard]] std::optional<Shortage> shortage_of(const ChunkLoader& loader, const JourneyMoment& moment) const {
    if (loader.is_idle()) return std::nullopt;
    const ChunkSupply& supply = context_.stream.supply();
    if (loader.detail_at(context_.stream.centre()) != 0) return Shortage{context_.stream.centre(), true};
    const Box camera{moment.camera.position, moment.camera.position};
    for (const StreamedChunk* chunk : context_.stream.rings()) {
      if (supply.square_of(chunk->key).gap_squared(camera) < square(clear_view()) && !loader.detail_at(chunk->key))
        return Shortage{{chunk->key.x, chunk->key.z}, false};
    }
    return std::nullopt;
  }

  [[nodiscard]] double clear_view() const {
    return context_.stream.supply().size * (context_.profile.streaming.rings - 1) / 2;
  }

  void look_at(DeviceRun& run, const JourneyMoment& moment) const {
    run.loader.work(look_s);
    const std::optional<Shortage> shortage = shortage_of(run.loader, moment);
    run.waiting_s = shortage ? run.waiting_s + look_s : 0;
    if (!shortage) return;
    run.late_s += look_s;
    run.longest_wait_s = std::max(run.longest_wait_s, run.waiting_s);
    if (run.first) return;
    run.first = shortage;
    run.first_at = moment.player.feet;
    run.first_time_s = moment.time();
  }

  [[nodiscard]] Finding outran(const DeviceRun& run) const {
    const std::string chunk = context_.stream.supply().name_of(run.first->square);
    const std::string what =
        run.first->is_underfoot
            ? fmt::format("the player walks onto {} before it is loaded in full", chunk)
            : fmt::format("{} is still missing {} m from the camera", chunk, format_number(clear_view()));
    const std::string needed =
        ladder_.empty() ? "more than any rate that was tried" : fmt::format("about {:.0f}", ladder_.front().rate());
    return {
        .code = "outran-loading",
        .subject = run.device.name,
        .body = std::string(player_body),
        .position = run.first_at,
        .message = fmt::format(
            "on {}, {}, at {} after {:.1f} s; loading is late for {:.1f} of {:.0f} s, and for {:.1f} s at a stretch. "
            "The device loads {:.0f} triangles a second, and the journey needs {}",
            run.device.name, what, format_position(context_.frame, run.first_at), run.first_time_s, run.late_s,
            journey_s_, run.longest_wait_s, run.loader.rate(), needed),
        .identity = run.device.name};
  }

  [[nodiscard]] Finding overfull(const DeviceRun& run, double memory_mb) const {
    return {.code = "over-resident",
            .subject = run.device.name,
            .position = last_at_,
            .message = fmt::format(
                "on {}, the rings and the cache hold up to {:.1f} MB of meshes, and device.mesh_memory_mb is {}",
                run.device.name, memory_mb, format_number(run.device.mesh_memory_mb)),
            .identity = run.device.name};
  }

  StreamingContext context_;
  std::vector<DeviceRun> runs_;
  std::vector<ChunkLoader> ladder_;  // those that are faster than every one that was late
  double journey_s_ = 0;
  Vec3 last_at_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_loading(const StreamingContext& context) {
  return std::make_unique<LoadingObserver>(context);
}

}  // namespace levelproof
