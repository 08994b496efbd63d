#include "scenarios/runner/playback.h"

#include <fmt/core.h>

#include "core/polygon_2d.h"
#include "level/positions.h"
#include "metrics/findings/motion.h"
#include "metrics/findings/trail.h"

namespace levelproof {
namespace {

constexpr int ticks_per_frame = 2;
constexpr int max_frames = 20'000;
constexpr int view_bearings = 16;
constexpr double view_distance_m = 4;
constexpr std::array view_rises_m{1.2, 3.0, 0.0};
constexpr double view_lift_m = 0.6;
// The camera stops short of whatever is behind it by this fraction of the distance.
constexpr double view_margin = 0.1;
// Height counts extra, so that ground on the storey below does not seem near.
constexpr double height_weight = 2;
constexpr double wall_detour_m = 5;
constexpr int max_approach_tries = 3;

Vec3 focus_of(const Finding& finding) { return finding.cause ? finding.cause->position : finding.position; }

void add_run(Workspace& workspace, const Body& player, const Trail& trail, Playback& playback) {
  const std::vector<BodyState> states = play_controls(workspace.world_of(trail), player, trail);
  if (states.size() < 2) return;
  const Excerpt all = Excerpt::whole(std::ssize(states), ticks_per_frame, max_frames);
  playback.recording = {playback.finding.code, "route", all.interval(), {player_track(player, states, all)}};
  double time = 0;
  for (const Trail::Leg& leg : trail.legs) {
    playback.doors.push_back({time, leg.open_doors});
    time += static_cast<double>(leg.controls.size()) * tick_s;
  }
}

// No single match shows that a level is unfair, so any will do.
const Recording* recording_of(const Report& report, const Finding& finding) {
  if (finding.recording >= 0) return &report.recordings[finding.recording];
  const auto match = std::ranges::find(report.recordings, "match", &Recording::kind);
  return finding.code == "unfair" && match != report.recordings.end() ? &*match : nullptr;
}

// Empty if it cannot be walked.
Trail walk_to(ReachSolver& solver, const std::vector<int>& starts, const Vec3& feet) {
  CharacterController& controller = solver.model().controller();
  const std::optional<BodyState> end = controller.settle(feet);
  if (!end || !end->is_standing() || distance(end->feet, feet) > controller.body().step) return {};
  const int goal = solver.model().add_pose(*end);
  if (solver.ask({starts, {goal}}).any() != Answer::Proven) return {};
  const std::optional<Route> route = solver.travel(starts, goal);
  return route ? trail_of(controller, *route) : Trail{};
}

// The route to the nearest ground that the player reaches, preferably in sight of the focus. Ground at the edge of a
// ledge may be too marginal to walk to, so later tries stop further back.
Trail approach_to(Workspace& workspace, const ReachSetup& setup, const Vec3& focus) {
  const ReachableGround& ground = reachable_ground(workspace);
  const Vec3 lift = up(setup.body.radius);
  double min_gap = 0;
  const auto apart = [&](const GroundPatch& patch) {
    return std::hypot(horizontal_distance(patch.centre, focus), height_weight * (patch.centre.y - focus.y));
  };
  const auto gap = [&](const GroundPatch& patch) {
    if (!is_reached(patch) || apart(patch) < min_gap) return infinity;
    const bool is_seen =
        apart(patch) < wall_detour_m && workspace.world().in_sight(patch.centre + lift, focus + lift, setup.doors);
    return apart(patch) + (is_seen ? 0 : wall_detour_m);
  };
  Trail trail;
  for (int tries = 0; tries < max_approach_tries && trail.legs.empty() && !ground.starts.empty(); ++tries) {
    const auto nearest = std::ranges::min_element(ground.patches, {}, gap);
    if (nearest == ground.patches.end() || std::isinf(gap(*nearest))) break;
    trail = walk_to(workspace.solver(setup), ground.starts, nearest->centre);
    min_gap = apart(*nearest) + setup.body.radius;
  }
  return trail;
}

// The furthest of the positions around the focus that have it in sight. Ties go to the one nearest to `origin`.
Keyframe viewpoint_of(const World& world, const WorldState& doors, const Vec3& focus, const Vec3& origin) {
  const Vec3 aim = focus + up(view_lift_m);
  std::pair<double, double> best{-1, 0};
  Vec3 eye = aim + Vec3{view_distance_m, view_rises_m.front(), 0};
  for (const double rise : view_rises_m) {
    if (best.first == 1) break;
    for (int i = 0; i < view_bearings; ++i) {
      const Vec3 far = aim + heading_of(2 * std::numbers::pi * i / view_bearings) * view_distance_m + up(rise);
      const std::optional<Vec3> hit = world.raycast(aim, far, doors);
      const std::pair score{hit ? distance(aim, *hit) / distance(aim, far) : 1, -distance(far, origin)};
      if (score <= best || score.first < view_margin) continue;
      best = score;
      eye = lerp(aim, far, score.first * (1 - view_margin));
    }
  }
  return {eye, normalized(aim - eye)};
}

constexpr std::size_t max_approaches = 10;

// The approach is walked with all doors open, which would mislead if the obstacle is a locked door.
bool wants_approach(const Finding& finding) {
  return finding.code == "unreachable" && finding.body == player_body && finding.recording < 0 && finding.cause &&
         finding.cause->kind != CauseKind::Locked;
}

}  // namespace

Playback playback_of(Workspace& workspace, const Report& report, const Finding& finding) {
  Playback playback{.finding = finding, .lens = workspace.profile().camera};
  const ReachSetup all_open = workspace.unlocked_setup();
  add_run(workspace, workspace.profile().player(), finding.trail, playback);
  if (const Recording* own = recording_of(report, finding); own != nullptr && playback.recording.tracks.empty())
    playback.recording = *own;
  if (playback.recording.tracks.empty() && (finding.body.empty() || finding.body == player_body))
    add_run(workspace, all_open.body, approach_to(workspace, all_open, focus_of(finding)), playback);
  if (playback.doors.empty()) playback.doors.push_back({0, open_doors_of(all_open.doors)});

  if (finding.view >= 0) {
    const View& view = report.views[finding.view];
    playback.viewpoint = {view.position, view.facing};
    playback.lens.field_of_view = view.field_of_view;
    playback.lens.aspect = view.aspect;
  } else {
    const std::vector<Track>& tracks = playback.recording.tracks;
    const bool has_motion = !tracks.empty() && !tracks.front().frames.empty();
    playback.viewpoint = viewpoint_of(workspace.world(), all_open.doors, focus_of(finding),
                                      has_motion ? tracks.front().frames.front().position : finding.position);
  }
  return playback;
}

void record_approaches(Workspace& workspace, Report& report) {
  if (workspace.known_ground() == nullptr) return;
  std::vector<const Finding*> done;
  for (Finding& finding : report.findings) {
    if (!wants_approach(finding)) continue;
    const Vec3& obstacle = finding.cause->position;
    const auto same = std::ranges::find(done, obstacle, [](const Finding* other) { return other->cause->position; });
    if (same != done.end()) {
      finding.recording = (*same)->recording;
      finding.moment = (*same)->moment;
    } else if (done.size() < max_approaches) {
      done.push_back(&finding);
      Recording recording = playback_of(workspace, report, finding).recording;
      if (recording.tracks.empty()) continue;
      recording.name = fmt::format("the way to the obstacle at {}", format_position(report.frame, obstacle));
      finding.recording = static_cast<int>(report.recordings.size());
      finding.moment = recording.interval * static_cast<double>(recording.tracks.front().frames.size() - 1);
      report.recordings.push_back(std::move(recording));
    }
  }
}

}  // namespace levelproof
