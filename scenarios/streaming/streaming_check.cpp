// The `streaming` check sends the player and its camera on a long journey through a world of chunks.
#include <fmt/core.h>

#include "agents/bots/traveller.h"
#include "core/random.h"
#include "core/text.h"
#include "level/positions.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/workspace.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {
namespace {

// The heading swings this far to either side, with this period, so that the path meets borders at all angles.
constexpr double swing_rad = 0.6;
constexpr double swing_m = 700;
// If the player gets no further for this many legs, it tries another heading. After this many headings, it gives up.
constexpr int legs_per_heading = 120;
constexpr int headings_tried = 5;
constexpr double heading_turn_rad = radians(72);
constexpr double min_gain_m = 1;

constexpr std::array observer_makers{observe_seams,   observe_stability, observe_loading, observe_footing,
                                     observe_enemies, observe_readings,  observe_start};

const Marker* first_marker(const Level& level, MarkerKind kind) {
  const auto found = std::ranges::find_if(
      level.markers, [&](const Marker& marker) { return marker.kind == kind && marker.body == player_body; });
  return found == level.markers.end() ? nullptr : &*found;
}

class StreamingRun {
 public:
  explicit StreamingRun(const CheckContext& context)
      : level_(context.level),
        profile_(context.profile),
        supply_(*level_.chunks),
        stream_(supply_, profile_.streaming, context.workspace.threads()),
        traveller_(profile_.player(), supply_.size / 4),
        player_controllers_(context.workspace.world().player_controllers()) {
    for (const auto make : observer_makers)
      observers_.push_back(make({context.workspace, profile_, level_.frame, stream_, context.workspace.threads()}));
  }

  void run(CheckResult& output) {
    if (set_out()) {
      travel();
      if (farthest_ < profile_.streaming.journey) output.doubts.push_back(doubt_of_end());
    } else {
      output.doubts.push_back(
          {.position = start_,
           .message = fmt::format("the journey did not begin: the player cannot stand near {}; give --spawn",
                                  format_position(level_.frame, start_)),
           .kind = DoubtKind::Blocked});
    }
    for (const auto& observer : observers_) observer->conclude(output);
    if (fell_out_from_ && !profile_.open_edges) add_fall(output);
    output.metrics["streaming.distance_m"] = farthest_;
    output.metrics["streaming.travelled_m"] = travelled_;
    output.metrics["streaming.chunks_built"] = stream_.built();
    output.metrics["streaming.most_chunks_held"] = max_held_;
    output.notes.push_back(
        {NoteKind::Remark,
         fmt::format("streaming: the player travelled {:.0f} m, from {} to {}, and {} were built", travelled_,
                     format_position(level_.frame, start_), format_position(level_.frame, player_.feet),
                     counted(stream_.built(), "chunk"))});
  }

 private:
  void move_stream(const Vec3& point) {
    stream_.move_to(supply_.key_at(point));
    max_held_ = std::max(max_held_, stream_.held());
    controller_.reset();
    player_world_.emplace(stream_.world()).move_player_by(player_controllers_);
    controller_.emplace(*player_world_, WorldState{}, profile_.player());
    rig_.emplace(stream_.world(), WorldState{}, profile_.camera, profile_.player());
    for (const auto& observer : observers_) observer->see_rings();
  }

  // It heads for the goal, if there is one, so that it first crosses the ground that a report shows.
  bool set_out() {
    const Marker* spawn = first_marker(level_, MarkerKind::Spawn);
    const Marker* goal = first_marker(level_, MarkerKind::Goal);
    player_.feet = start_ =
        spawn != nullptr ? spawn->position : supply_.origin + Vec3{supply_.size, 0, supply_.size} / 2;
    move_stream(start_);
    std::optional<BodyState> state = spawn != nullptr ? controller_->settle(start_) : std::nullopt;
    if (!state || !state->is_standing()) state = standing_near(*controller_, start_, supply_.size / 2);
    if (!state) return false;
    player_ = *state;
    start_ = player_.feet;
    const double drawn = Random::from_text(format_number(profile_.streaming.seed), "journey")
                             .uniform(-std::numbers::pi, std::numbers::pi);
    bearing_ =
        goal != nullptr && profile_.streaming.seed == Streaming().seed ? bearing_of(goal->position - start_) : drawn;
    camera_ = rig_->start(player_, bearing_);
    return true;
  }

  void travel() {
    double record = 0;
    for (int idle_legs = 0; farthest_ < profile_.streaming.journey && idle_legs < legs_per_heading * headings_tried;) {
      const double swing = swing_rad * std::sin(2 * std::numbers::pi * farthest_ / swing_m);
      const Traveller::Leg leg = traveller_.next_leg(*controller_, player_, bearing_ + swing, stream_.near_area());
      if (!fell_out_from_) fell_out_from_ = leg.fell_out_from;
      for (const BodyState& state : leg.states) play(state);
      idle_legs = farthest_ >= record + min_gain_m ? 0 : idle_legs + 1;
      if (idle_legs == 0) record = farthest_;
      if (idle_legs > 0 && idle_legs % legs_per_heading == 0) bearing_ += heading_turn_rad;
    }
  }

  void play(const BodyState& state) {
    travelled_ += travelled(player_, state);
    player_ = state;
    farthest_ = std::max(farthest_, horizontal_distance(start_, state.feet));
    if (supply_.key_at(state.feet) != stream_.centre()) move_stream(state.feet);
    camera_ = rig_->step(std::move(camera_), state);
    for (const auto& observer : observers_) observer->see_tick({tick_, player_, camera_});
    ++tick_;
  }

  [[nodiscard]] Doubt doubt_of_end() const {
    return {.position = player_.feet,
            .message = fmt::format(
                "the journey got only {:.0f} of {:.0f} m from its start: near {}, the player found no way on",
                farthest_, profile_.streaming.journey, format_position(level_.frame, player_.feet)),
            .kind = DoubtKind::Unproven};
  }

  void add_fall(CheckResult& output) const {
    const std::string chunk = supply_.name_of(supply_.key_at(*fell_out_from_));
    output.findings.push_back(
        {.code = "fall-through",
         .subject = chunk,
         .body = std::string(player_body),
         .position = *fell_out_from_,
         .message = fmt::format("from {}, in {}, the player runs off the ground and falls out of the world",
                                format_position(level_.frame, *fell_out_from_), chunk),
         .identity = "fall"});
  }

  const Level& level_;
  const Profile& profile_;
  const ChunkSupply& supply_;
  ChunkStream stream_;
  Traveller traveller_;
  std::vector<std::unique_ptr<StreamingObserver>> observers_;
  std::shared_ptr<ControllerPool> player_controllers_;
  std::optional<World> player_world_;  // the stream's, with those
  std::optional<CharacterController> controller_;
  std::optional<CameraRig> rig_;

  Vec3 start_;
  double bearing_ = 0;
  BodyState player_;
  CameraState camera_;
  int tick_ = 0;
  double farthest_ = 0;  // m from the start, horizontally
  double travelled_ = 0;
  int max_held_ = 0;
  std::optional<Vec3> fell_out_from_;
};

CheckResult run_streaming(const CheckContext& context) {
  if (!context.level.chunks) return {"it needs a world in chunks, from a generator or --chunk-cmd"};
  CheckResult output;
  StreamingRun(context).run(output);
  return output;
}

}  // namespace

Check streaming_check() {
  return {
      "streaming",
      {{"chunk-seam", Severity::Error,
        "The ground of two chunks that lie side by side does not meet, at one level of detail or between two.",
        "Take a border's heights from its place in the world, and make each chunk one vertex wider than its cells. "
        "Between details, hang skirts or keep the borders at full detail."},
       {"chunk-unstable", Severity::Error,
        "A chunk comes out differently when it is made again, so the world changes behind the player's back.",
        "Seed each chunk's random numbers from the world's seed and its own coordinates, and from nothing else."},
       {"outran-loading", Severity::Error,
        "The player gets to a chunk before the device has loaded it, or the camera sees a hole close by.",
        "Give the chunks fewer triangles, load more rings ahead, slow the player, or raise device.loading_triangles if "
        "the device can do more."},
       {"over-resident", Severity::Error, "The rings and the cache hold more meshes than the device has memory for.",
        "Lower streaming.rings or streaming.cache, or give far chunks less detail."},
       {"fall-through", Severity::Error, "The player can run off the streamed ground, and nothing catches it.",
        "Close the hole, or put a kill volume under it. If that is the game, set world.open_edges = true."},
       {"off-ground", Severity::Warning, "The player's feet float above the ground that is drawn, or sink into it.",
        "Make the collider from the same heights as the drawn mesh, and with as much detail."},
       {"spawn-in-view", Severity::Warning, "An enemy appears where the camera plainly sees it.",
        "Scatter more things that are wider and taller than a crouching enemy, and put enemy spawns behind them."}},
      run_streaming};
}

}  // namespace levelproof
