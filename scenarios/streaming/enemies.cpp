// Spawns enemies behind cover that the camera sees, simulates them, and reports any that appears in plain sight:
// `spawn-in-view`.
#include <fmt/core.h>

#include <utility>

#include "agents/bots/ambusher.h"
#include "agents/character/proxy_body.h"
#include "core/text.h"
#include "level/positions.h"
#include "scenarios/camera/recordings.h"
#include "scenarios/streaming/observer.h"
#include "sim/visibility/lens.h"

namespace levelproof {
namespace {

constexpr int ticks_per_try = 30;
constexpr double nearest_stage_m = 10;
constexpr int places_tried = 8;
// After this many intervals in which nothing in view hides an enemy, the best hiding place must do.
constexpr double patience_intervals = 2;
constexpr int plain_sight_points = 3;
// Further off, a body is too small to be seen to appear.
constexpr double noticed_m = 100;
// An enemy that is left behind by this multiple of the spawning range is removed.
constexpr double leaving_share = 1.2;
// An enemy keeps this far inside the ground that is solid.
constexpr double edge_margin_m = 1;
constexpr int ticks_per_frame = 6;
// By then the player has left the chunks that a report shows.
constexpr double recorded_s = 25;
constexpr int first_enemy_track = 2;

struct StagedEnemy {
  int number;
  Ambusher ambusher;
  int shots_recorded = 0;
};

// Records the start of a journey, with its camera and enemies.
class JourneyRecorder {
 public:
  explicit JourneyRecorder(const Profile& profile)
      : body_(profile.player()), recording_{"the start of the streamed journey", "camera", ticks_per_frame * tick_s} {
    recording_.tracks = {{.name = std::string(player_body), .body = std::string(player_body), .radius = body_.radius},
                         camera_track(profile.camera)};
  }

  void see_tick(const JourneyMoment& moment, std::vector<StagedEnemy>& enemies) {
    if (moment.tick % ticks_per_frame != 0 || moment.time() > recorded_s) return;
    std::vector<Track>& tracks = recording_.tracks;
    const std::size_t frames = tracks[0].frames.size();
    const Vec3 head = moment.player.feet + up(body_.height - body_.radius);
    tracks[0].frames.push_back(
        {.position = moment.player.feet, .facing = heading_of(moment.camera.heading), .height = body_.height});
    tracks[1].frames.push_back(
        {.position = moment.camera.position, .facing = moment.camera.facing, .height = 2 * tracks[1].radius});
    for (StagedEnemy& enemy : enemies) {
      const Vec3& feet = enemy.ambusher.state().feet;
      while (std::ssize(tracks) <= first_enemy_track + enemy.number) {
        tracks.push_back({.name = "enemy " + std::to_string(tracks.size() - 1),
                          .body = std::string(player_body),
                          .team = "enemies",
                          .radius = body_.radius});
        tracks.back().frames.assign(frames, {.position = feet});
      }
      Keyframe frame{
          .position = feet, .facing = normalized(horizontal(head - feet)), .height = enemy.ambusher.height_of(body_)};
      if (std::exchange(enemy.shots_recorded, enemy.ambusher.shots()) != enemy.ambusher.shots()) frame.shot = head;
      tracks[first_enemy_track + enemy.number].frames.push_back(frame);
    }
    // An enemy that is gone has no height.
    for (Track& track : tracks) {
      if (track.frames.size() == frames)
        track.frames.push_back({.position = frames > 0 ? track.frames.back().position : head});
    }
  }

  [[nodiscard]] const Recording& recording() const { return recording_; }

 private:
  const Body& body_;
  Recording recording_;
};

struct HidingPlace {
  const CoverObject* cover_object;
  BodyState state;
  int seen;  // points on its body
};

// The first appearance of one kind, and how many there were.
struct Appearances {
  Finding first{};
  int count = 0;
};

class EnemyObserver : public StreamingObserver {
 public:
  explicit EnemyObserver(const StreamingContext& context)
      : context_(context),
        rules_(context.profile.streaming),
        random_(Random::from_text(format_number(rules_.seed), "enemies")),
        recorder_(context.profile) {}

  void see_rings() override {
    controller_.emplace(context_.stream.world(), WorldState{}, context_.profile.player());
    has_moved_ = ++moves_ > 1;
  }

  void see_tick(const JourneyMoment& moment) override {
    if (std::exchange(has_moved_, false)) look_at_markers(moment);
    const Body& body = controller_->body();
    const Box area = context_.stream.near_area().grown(-edge_margin_m);
    std::erase_if(enemies_, [&](const StagedEnemy& enemy) {
      const BodyState& state = enemy.ambusher.state();
      const bool stays = state.is_alive() && area.contains(state.feet) &&
                         distance(state.feet, moment.player.feet) <= leaving_share * range();
      if (!stays) count_actions(enemy);
      return !stays;
    });
    if (moment.tick % ticks_per_try == 0 && std::ssize(enemies_) < static_cast<int>(rules_.enemies) &&
        moment.time() >= last_staged_s_ + rules_.enemy_interval)
      try_to_stage(moment);
    for (StagedEnemy& enemy : enemies_)
      enemy.ambusher.step(*controller_, context_.stream.cover_objects(),
                          moment.player.feet + up(body.height - body.radius));
    recorder_.see_tick(moment, enemies_);
  }

  void conclude(CheckResult& output) override {
    for (const StagedEnemy& enemy : enemies_) count_actions(enemy);
    output.metrics["streaming.enemies_staged"] = staged_;
    output.metrics["streaming.enemy_shots"] = shots_;
    output.metrics["streaming.enemy_covers_reached"] = covers_reached_;
    if (staged_ > 1) output.metrics["streaming.least_enemy_interval_s"] = min_interval_s_;
    if (staged_ == 0 && rules_.enemies > 0)
      output.notes.push_back(
          {NoteKind::LeftOut, "no enemy was staged, because the camera saw nothing to put one behind"});
    add_finding(output, of_staging_, fmt::format("of the {} that were staged", staged_));
    add_finding(output, of_markers_, "of the markers that were loaded");
    output.recordings.push_back(recorder_.recording());
  }

 private:
  [[nodiscard]] double range() const { return std::min(context_.profile.bots.range, context_.stream.supply().size); }

  [[nodiscard]] bool is_in_view(const JourneyMoment& moment, const Vec3& point) const {
    const Camera& camera = context_.profile.camera;
    const Frustum frustum({moment.camera.position, moment.camera.facing},
                          {camera.field_of_view, camera.aspect, noticed_m});
    return may_be_behind({point, point}, frustum.planes());
  }

  [[nodiscard]] std::optional<HidingPlace> best_place(const JourneyMoment& moment) {
    const Vec3& eye = moment.camera.position;
    std::vector<const CoverObject*> in_view;
    for (const CoverObject& cover_object : context_.stream.cover_objects()) {
      const double apart = horizontal_distance(cover_object.bounds.centre(), moment.player.feet);
      if (apart >= std::min(nearest_stage_m, range() / 2) && apart <= range() &&
          is_in_view(moment, cover_object.bounds.centre()))
        in_view.push_back(&cover_object);
    }
    random_.shuffle(in_view);
    const Body& body = controller_->body();
    std::optional<HidingPlace> best;
    int tried = 0;
    for (const CoverObject* cover_object : in_view) {
      const std::optional<BodyState> state = standing_behind(*controller_, *cover_object, eye);
      if (!state) continue;
      const int seen =
          points_seen(controller_->world(), eye, state->feet, context_.profile.bots.crouch * body.height, body.radius);
      if (!best || seen < best->seen) best = {cover_object, *state, seen};
      if (seen == 0 || (++tried >= places_tried && !is_overdue())) break;
    }
    return best;
  }

  [[nodiscard]] bool is_overdue() const { return waited_s_ >= patience_intervals * rules_.enemy_interval; }

  void try_to_stage(const JourneyMoment& moment) {
    const std::optional<HidingPlace> place = best_place(moment);
    if (!place) return;
    if (place->seen > 0 && !is_overdue()) {
      waited_s_ += ticks_per_try * tick_s;
      return;
    }
    if (place->seen >= plain_sight_points && of_staging_.count++ == 0) {
      of_staging_.first = finding_at(
          moment, place->cover_object->name, place->state.feet, "staged",
          fmt::format("for {:.0f} s nothing in view was large enough to hide an enemy, so one appears behind {}",
                      waited_s_, place->cover_object->name));
    }
    if (staged_ > 0) min_interval_s_ = std::min(min_interval_s_, moment.time() - last_staged_s_);
    last_staged_s_ = moment.time();
    waited_s_ = 0;
    enemies_.push_back({staged_++, Ambusher(place->state, context_.profile.bots, Random(random_.next()))});
  }

  // A chunk's own enemies appear when it comes to be one of the nearest nine.
  void look_at_markers(const JourneyMoment& moment) {
    for (const StreamedChunk* chunk : context_.stream.newly_near()) {
      for (const Marker& marker : chunk->level.markers) {
        if (marker.kind != MarkerKind::Spawn || marker.body == player_body) continue;
        const auto own = context_.profile.bodies.find(marker.body);
        const Body& body = own == context_.profile.bodies.end() ? controller_->body() : own->second;
        const double height = height_of(body);
        // A flier's spawn is its middle.
        const Vec3 feet = marker.position - up(body.moves == Locomotion::Fly ? body.radius : 0);
        if (!is_in_view(moment, feet + up(height / 2)) ||
            points_seen(controller_->world(), moment.camera.position, feet, height, body.radius) < plain_sight_points ||
            of_markers_.count++ > 0)
          continue;
        of_markers_.first = finding_at(
            moment, marker.name, marker.position, "marker",
            fmt::format("{} appears as {} is loaded", marker.name, context_.stream.supply().name_of(chunk->key)));
      }
    }
  }

  [[nodiscard]] Finding finding_at(const JourneyMoment& moment, const std::string& subject, const Vec3& position,
                                   const char* identity, const std::string& what) const {
    return {
        .code = "spawn-in-view",
        .severity = Severity::Warning,
        .subject = subject,
        .position = position,
        .message = fmt::format("{}, at {}, in plain sight of the camera {:.0f} m away", what,
                               format_position(context_.frame, position), distance(position, moment.camera.position)),
        .identity = identity};
  }

  static void add_finding(CheckResult& output, const Appearances& appearances, const std::string& among) {
    if (appearances.count == 0) return;
    output.findings.push_back(appearances.first);
    output.findings.back().message += fmt::format("; that happens to {} {}", appearances.count, among);
  }

  void count_actions(const StagedEnemy& enemy) {
    shots_ += enemy.ambusher.shots();
    covers_reached_ += enemy.ambusher.covers_reached();
  }

  StreamingContext context_;
  const Streaming& rules_;
  Random random_;
  JourneyRecorder recorder_;
  std::optional<CharacterController> controller_;  // not the player's, which would lose its cached triangles
  int moves_ = 0;
  bool has_moved_ = false;
  std::vector<StagedEnemy> enemies_;
  double last_staged_s_ = -infinity;
  double waited_s_ = 0;
  double min_interval_s_ = infinity;
  int staged_ = 0;
  int shots_ = 0;
  int covers_reached_ = 0;
  Appearances of_staging_;
  Appearances of_markers_;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_enemies(const StreamingContext& context) {
  return std::make_unique<EnemyObserver>(context);
}

}  // namespace levelproof
