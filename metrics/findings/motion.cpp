#include "metrics/findings/motion.h"

#include <cassert>

#include "level/positions.h"
#include "metrics/findings/trail.h"

namespace levelproof {
namespace {

constexpr double min_heading_m = 0.01;
// More than a body moves in a tick, beyond what its velocity explains.
constexpr double min_cut_m = 1;

bool is_cut(const BodyState& before, const BodyState& after) {
  return after.is_teleported ||
         distance(before.feet, after.feet) > min_cut_m + (length(before.velocity) + length(after.velocity)) * tick_s;
}

Vec3 first_heading(std::span<const BodyState> states) {
  for (const BodyState& state : states) {
    const Vec3 offset = horizontal(state.feet - states.front().feet);
    if (length(offset) > min_heading_m) return normalized(offset);
  }
  return Keyframe{}.facing;
}

}  // namespace

bool begins_anew(const Trail::Leg& leg, const Trail::Leg* before) {
  return before == nullptr || (before->points.back() != leg.points.front() && !leg.launch);
}

BodyState start_of(const Trail::Leg& leg, int tick) {
  BodyState state = standing_at(leg.points.front(), leg.ground);
  state.tick = tick;
  return state;
}

CharacterController controller_of(const World& world, const Body& player, const Trail::Leg& leg) {
  return {world, state_in(world, leg), leg.body.value_or(player)};
}

Input input_of(const Trail::Control& control) {
  return {{control.x, control.y, control.z}, control.jump, control.fly, control.buttons};
}

std::vector<const Trail*> trails_to(const Trail& last, int after, std::span<const Step> steps) {
  std::vector<const Trail*> trails{&last};
  for (int step = after; step >= 0; step = steps[step].after) {
    if (!steps[step].trail.legs.empty()) trails.push_back(&steps[step].trail);
  }
  std::ranges::reverse(trails);
  return trails;
}

std::vector<BodyState> play_controls(const World& world, const Body& player, const Trail& trail) {
  std::vector<BodyState> states;
  const Trail::Leg* before = nullptr;
  for (const Trail::Leg& leg : trail.legs) {
    if (leg.points.empty()) continue;
    CharacterController controller = controller_of(world, player, leg);
    if (begins_anew(leg, before)) states.push_back(start_of(leg, states.empty() ? 0 : states.back().tick));
    for (const Trail::Control& control : leg.controls)
      states.push_back(controller.step(states.back(), input_of(control)));
    before = &leg;
  }
  return states;
}

void add_state(Digest& digest, const BodyState& state) {
  digest.add(state.feet);
  digest.add(state.velocity);
  digest.add_word(static_cast<unsigned>(state.mode) << 8U | static_cast<unsigned>(state.fate));
}

std::uint64_t hash_of(std::span<const BodyState> states) {
  Digest digest;
  for (const BodyState& state : states) add_state(digest, state);
  return digest.value();
}

Excerpt Excerpt::whole(std::ptrdiff_t ticks, int stride, int max_frames) {
  assert(stride >= 1 && max_frames >= 2);
  const int last = static_cast<int>(ticks) - 1;
  return {0, last, std::max(stride, (last + max_frames - 2) / (max_frames - 1))};
}

Excerpt Excerpt::round(int tick, std::ptrdiff_t ticks, double before, double after, int stride) {
  const int lead = std::min(tick, static_cast<int>(before * ticks_per_second)) / stride * stride;
  return {tick - lead, std::min(static_cast<int>(ticks) - 1, tick + static_cast<int>(after * ticks_per_second)),
          stride};
}

std::vector<int> Excerpt::ticks() const {
  assert(stride >= 1);
  std::vector<int> ticks;
  for (int tick = first; tick < last + stride; tick += stride) ticks.push_back(std::min(tick, last));
  return ticks;
}

Track player_track(const Body& player, std::span<const BodyState> states, const Excerpt& excerpt) {
  Track track{.name = std::string(player_body), .body = std::string(player_body), .radius = player.radius};
  Vec3 facing = first_heading(states.subspan(excerpt.first));
  int last = excerpt.first;
  for (const int tick : excerpt.ticks()) {
    const auto passed = states.subspan(last, tick - last + 1);
    const bool has_jumped = std::ranges::adjacent_find(passed, is_cut) != passed.end();
    const Vec3 offset = horizontal(states[tick].feet - states[last].feet);
    if (!has_jumped && length(offset) > min_heading_m) facing = normalized(offset);
    track.frames.push_back(
        {.position = states[tick].feet, .facing = facing, .height = player.height, .is_cut = has_jumped});
    last = tick;
  }
  return track;
}

std::vector<Track> crate_tracks(const World& world, const Trail& trail, std::span<const BodyState> states,
                                const Excerpt& excerpt) {
  std::vector<const Trail::Leg*> legs;  // by tick
  for (const Trail::Leg& leg : trail.legs) legs.insert(legs.end(), leg.controls.size() + (legs.empty() ? 1 : 0), &leg);
  std::vector<Track> tracks;
  for (int index = 0; index < std::ssize(world.crates()); ++index) {
    if (std::ranges::count(trail.legs, index, &Trail::Leg::pushed_crate) == 0) continue;
    const Crate& crate = world.crates()[index];
    const std::vector<Vec3> outline = convex_hull(crate.shape.vertices);
    const Vec3 facing = normalized(horizontal(outline[1] - outline[0]));
    Box extent;
    for (const Vec3& corner : outline) extent.add(Vec3{dot(corner, facing), 0, dot(corner, left_of(facing))});
    Track& track = tracks.emplace_back(Track{.name = crate.name,
                                             .body = "crate",
                                             .moves = Locomotion::Crawl,
                                             .radius = extent.size().z / 2,
                                             .length = extent.size().x});
    for (const int tick : excerpt.ticks()) {
      const Trail::Leg& leg = *legs[std::min<std::size_t>(tick, legs.size() - 1)];
      const auto moved = leg.moved_crates.find(index);
      const Vec3 offset = (moved == leg.moved_crates.end() ? Vec3{} : moved->second) +
                          (leg.pushed_crate == index ? states[tick].crate.offset() : Vec3{});
      track.frames.push_back({.position = horizontal(crate.bounds.centre()) + up(crate.bounds.min.y) + offset,
                              .facing = facing,
                              .height = crate.bounds.size().y});
    }
  }
  return tracks;
}

Track creature_track(const std::string& name, const std::string& body, const Creature& creature) {
  Track track{.name = name, .body = body, .moves = creature.body().moves, .radius = creature.body().radius};
  if (const std::optional<Cuboid> box = creature.figure().box) track.length = 2 * box->half[0];
  return track;
}

Keyframe keyframe_of(const Creature& creature) {
  const CreatureShape figure = creature.figure();
  Keyframe frame{creature.feet(), figure.forward, figure.up, figure.capsule.height};
  if (figure.box) {
    frame.position = figure.box->centre - figure.up * figure.box->half[1];
    frame.height = 2 * figure.box->half[1];
  }
  if (creature.body().moves != Locomotion::Slither) return frame;
  frame.joints.reserve(figure.capsules.size());
  for (const Vec3& feet : figure.capsules) frame.joints.push_back(feet + up(figure.capsule.radius));
  return frame;
}

Track part_of(const Track& track, int first, int last) {
  Track part = track;
  const auto count = static_cast<int>(track.frames.size());
  part.frames.assign(track.frames.begin() + std::min(first, count), track.frames.begin() + std::min(last + 1, count));
  return part;
}

int tick_nearest(std::span<const BodyState> states, const Vec3& point) {
  const auto gap = [&](const BodyState& state) { return length_squared(state.feet - point); };
  return static_cast<int>(std::ranges::min_element(states, {}, gap) - states.begin());
}

std::string recording_name(const Finding& finding, const Frame& frame) {
  return finding.code + " at " + format_position(frame, finding.position);
}

bool is_switched_off(const Profile& profile, const std::string& code) {
  const auto set = profile.severity.find(code);
  return set != profile.severity.end() && set->second == Severity::Off;
}

}  // namespace levelproof
