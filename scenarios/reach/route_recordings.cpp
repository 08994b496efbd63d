// Records the player's runs for playback: its route to the goal, and how it got to each finding.
#include <fmt/core.h>

#include "core/lists.h"
#include "metrics/findings/motion.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr int ticks_per_frame = 6;
constexpr int max_route_frames = 1500;
constexpr int max_recorded_findings = 30;
constexpr double lead_in_s = 15;
constexpr double lead_out_s = 3;

// The target's trail from the spawn, including the steps that come before it.
Trail whole_trail_of(const Reach& reach, const TargetResult& target) {
  Trail whole;
  for (const Trail* part : trails_to(target.trail, target.after, reach.details.steps)) {
    whole.legs.insert(whole.legs.end(), part->legs.begin(), part->legs.end());
    whole.length += part->length;
  }
  return whole;
}

// The first goal that is reached, or else whatever lies furthest off.
const TargetResult* end_of_play(const Reach& reach) {
  const TargetResult* furthest = nullptr;
  for (const TargetResult& target : reach.output.targets) {
    if (target.body != player_body || target.trail.legs.empty()) continue;
    if (target.kind == "goal") return &target;
    if (furthest == nullptr || reach.whole_length_of(target) > reach.whole_length_of(*furthest)) furthest = &target;
  }
  return furthest;
}

void record_play(const Reach& reach, Workspace& workspace, const Body& player) {
  const TargetResult* end = end_of_play(reach);
  if (end == nullptr) return;
  const Trail trail = whole_trail_of(reach, *end);
  const std::vector<BodyState> states = play_controls(workspace.world_of(trail), player, trail);
  if (states.size() < 2) return;
  const Excerpt all = Excerpt::whole(std::ssize(states), ticks_per_frame, max_route_frames);
  reach.output.recordings.push_back(
      {fmt::format("the {}'s route {} {}", player_body, end->kind == "spawn" ? "from" : "to", end->name),
       "route",
       all.interval(),
       {player_track(player, states, all)}});
  std::ranges::move(crate_tracks(workspace.world(), trail, states, all),
                    std::back_inserter(reach.output.recordings.back().tracks));
}

}  // namespace

void record_routes(const Reach& reach, Workspace& workspace) {
  CheckResult& output = reach.output;
  const Body& player = workspace.profile().player();
  record_play(reach, workspace, player);
  int recorded = 0;
  for (Finding& finding : output.findings) {
    if (finding.body != player_body || finding.recording >= 0) continue;
    const std::vector<BodyState> states = play_controls(workspace.world_of(finding.trail), player, finding.trail);
    if (states.size() < 2) continue;
    finding.motion_hash = hash_of(states);
    if (is_switched_off(workspace.profile(), finding.code) || ++recorded > max_recorded_findings) continue;
    const int tick = tick_nearest(states, finding.position);
    // What is skipped may lie anywhere on the way.
    const bool is_whole = has<std::string>({"sequence-break", "lock-bypassed", "out-of-bounds"}, finding.code);
    const Excerpt excerpt = is_whole ? Excerpt::whole(std::ssize(states), ticks_per_frame, max_route_frames)
                                     : Excerpt::round(tick, std::ssize(states), lead_in_s, lead_out_s, ticks_per_frame);
    finding.recording = static_cast<int>(output.recordings.size());
    finding.moment = excerpt.seconds_to(tick);
    output.recordings.push_back({recording_name(finding, reach.level().frame),
                                 "route",
                                 excerpt.interval(),
                                 {player_track(player, states, excerpt)},
                                 excerpt.first * tick_s});
    std::ranges::move(crate_tracks(workspace.world(), finding.trail, states, excerpt),
                      std::back_inserter(output.recordings.back().tracks));
  }
}

}  // namespace levelproof
