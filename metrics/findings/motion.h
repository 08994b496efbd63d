// Turns what bodies did, tick by tick, into recordings and hashes.
#pragma once

#include <span>

#include "agents/creatures/creature.h"
#include "core/digest.h"
#include "metrics/finding.h"
#include "metrics/recording.h"

namespace levelproof {

// The parts of a replay. The body goes on as it is where only a door or an ability changes, or a teleporter has acted.
// Otherwise it is put at the leg's start. `before` is null for the first leg.
[[nodiscard]] bool begins_anew(const Trail::Leg& leg, const Trail::Leg* before);
[[nodiscard]] BodyState start_of(const Trail::Leg& leg, int tick);
[[nodiscard]] CharacterController controller_of(const World& world, const Body& player, const Trail::Leg& leg);
[[nodiscard]] Input input_of(const Trail::Control& control);

// The trails of the steps from the spawn up to the one with the index `after`, and then the last one.
[[nodiscard]] std::vector<const Trail*> trails_to(const Trail& last, int after, std::span<const Step> steps);

// Replays the trail's controls. Returns the state before the first tick and after each one, leg after leg.
[[nodiscard]] std::vector<BodyState> play_controls(const World& world, const Body& player, const Trail& trail);

void add_state(Digest& digest, const BodyState& state);
[[nodiscard]] std::uint64_t hash_of(std::span<const BodyState> states);

// Ticks from `first` to `last`, of which every `stride`th is a frame.
struct Excerpt {
  int first = 0;
  int last = 0;
  int stride = 1;

  // All of `ticks` states, at `stride` or whatever more it takes to keep to `max_frames`.
  [[nodiscard]] static Excerpt whole(std::ptrdiff_t ticks, int stride, int max_frames);
  // As much as there is of the seconds before and after the tick. A frame falls on that tick.
  [[nodiscard]] static Excerpt round(int tick, std::ptrdiff_t ticks, double before, double after, int stride);

  // The tick of each frame. The last one is always shown.
  [[nodiscard]] std::vector<int> ticks() const;
  [[nodiscard]] double interval() const { return stride * tick_s; }
  [[nodiscard]] double seconds_to(int tick) const { return (tick - first) * tick_s; }
};

// The player faces the direction in which it last moved.
[[nodiscard]] Track player_track(const Body& player, std::span<const BodyState> states, const Excerpt& excerpt);
// One for each crate that the trail pushes. The states are those of the trail.
[[nodiscard]] std::vector<Track> crate_tracks(const World& world, const Trail& trail, std::span<const BodyState> states,
                                              const Excerpt& excerpt);

// The track has no frames yet.
[[nodiscard]] Track creature_track(const std::string& name, const std::string& body, const Creature& creature);
[[nodiscard]] Keyframe keyframe_of(const Creature& creature);

// The frames from `first` to `last`.
[[nodiscard]] Track part_of(const Track& track, int first, int last);

// The first tick at which the feet are nearest to the point.
[[nodiscard]] int tick_nearest(std::span<const BodyState> states, const Vec3& point);

// Such as "trap at (1, 0, 2)".
[[nodiscard]] std::string recording_name(const Finding& finding, const Frame& frame);
// Such findings are dropped from the report, so nothing is recorded for them.
[[nodiscard]] bool is_switched_off(const Profile& profile, const std::string& code);

}  // namespace levelproof
