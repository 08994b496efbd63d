// What a bot sees and how it fires. bot_cover.cpp has how it moves.
#include "agents/bots/bot.h"

namespace levelproof {
namespace {

constexpr double skill_spread = 0.2;
// Bots leave their spawns at different times, so that no match hangs on the last centimetre of a race.
constexpr double latest_start_s = 1.5;
constexpr double sight_in_ranges = 1.5;
constexpr double memory_s = 4;
constexpr double head_share_of_glances = 0.4;
constexpr int glances_at_target = 3;
// What is left of the accuracy.
constexpr double accuracy_at_range = 0.5;
constexpr double accuracy_on_the_run = 0.5;
constexpr double accuracy_at_a_runner = 0.75;
constexpr double width_in_radii = 0.8;
constexpr double lowest_aim_share = 0.1;
constexpr double highest_aim_share = 1.05;

}  // namespace

Bot::Bot(const TacticalMap& map, const Bots& skill, const SpawnPose& spawn_pose, int side, Random random)
    : map_(map),
      skill_(skill),
      side_(side),
      random_(random),
      follower_(map, spawn_pose),
      hits_left_(static_cast<int>(skill.hits_to_kill)),
      starts_at_(random_.uniform(0, latest_start_s)) {
  skill_.reaction_time *= random_.uniform(1 - skill_spread, 1 + skill_spread);
  skill_.accuracy *= random_.uniform(1 - skill_spread, 1 + skill_spread);
  facing_ = heading_of(random_.uniform(0, 2 * std::numbers::pi));
}

Silhouette Bot::figure() const {
  const EyeHeights& eyes = map_.eyes();
  return {feet(), posture_ == Posture::Hiding ? eyes.crouching : eyes.standing, side_, is_alive(), is_moving_};
}

// Anywhere on its outline, so that cover stops as many shots as it hides of the body.
Vec3 Bot::point_on(const Silhouette& figure) {
  const double half_width = width_in_radii * map_.nav_grid().body().radius;
  const double aside = random_.uniform(-half_width, half_width);
  const double height = figure.eye * random_.uniform(lowest_aim_share, highest_aim_share);
  return figure.feet + left_of(normalized(horizontal(figure.feet - feet()))) * aside + up(height);
}

std::optional<Vec3> Bot::glimpse(const Silhouette& figure, bool tries_head) {
  const Vec3 point = tries_head ? figure.head() : point_on(figure);
  return map_.lines().sees(eye(), point) ? std::optional(point) : std::nullopt;
}

void Bot::mind(const Vec3& threat) {
  threat_ = threat;
  alert_until_ = now_ + memory_s;
}

void Bot::watch_target(std::span<const Silhouette> figures) {
  can_fire_ = false;
  if (target_ < 0) return;
  const Silhouette& target = figures[target_];
  std::optional<Vec3> seen;
  const double apart = distance(feet(), target.feet);
  const bool is_about = target.is_alive && apart <= sight_in_ranges * skill_.range;
  for (int glance = 0; is_about && !seen && glance < glances_at_target; ++glance) seen = glimpse(target, glance == 0);
  if (!seen) {
    target_ = -1;
    return;
  }
  can_fire_ = apart <= skill_.range && map_.lines().shoots_what_it_sees(eye(), *seen);
  mind(target.feet + up(map_.eyes().standing));
}

// One ray for each enemy in its field of view, so that the less there is to see, the later it is seen.
void Bot::look_round(std::span<const Silhouette> figures) {
  const double least_cosine = std::cos(radians(skill_.field_of_view / 2));
  double nearest = target_ >= 0 ? distance(feet(), figures[target_].feet) : sight_in_ranges * skill_.range;
  for (int index = 0; index < std::ssize(figures); ++index) {
    const Silhouette& figure = figures[index];
    const Vec3 offset = figure.feet - feet();
    if (figure.side == side_ || !figure.is_alive || index == target_ || length_squared(offset) >= square(nearest))
      continue;
    if (dot(horizontal(offset), facing_) < least_cosine * length(horizontal(offset))) continue;
    if (!glimpse(figure, random_.chance(head_share_of_glances))) continue;
    nearest = length(offset);
    target_ = index;
    next_shot_ = std::max(next_shot_, now_ + skill_.reaction_time);
    mind(figure.feet + up(map_.eyes().standing));
  }
}

std::optional<Shot> Bot::fire(std::span<const Silhouette> figures) {
  if (!can_fire_ || now_ < next_shot_) return std::nullopt;
  next_shot_ = std::max(next_shot_, now_ - turn_s) + 1 / skill_.fire_rate;
  has_fired_from_shelter_ = true;
  const Silhouette& target = figures[target_];
  const double chance = skill_.accuracy *
                        std::lerp(1.0, accuracy_at_range, distance(feet(), target.feet) / skill_.range) *
                        (is_moving_ ? accuracy_on_the_run : 1) * (target.is_moving ? accuracy_at_a_runner : 1);
  const Vec3 aim = point_on(target);
  return Shot{target_, aim, random_.chance(chance) && map_.lines().shoots(eye(), aim)};
}

void Bot::suffer(const Shot& shot, const Vec3& from) {
  if (shot.hits) --hits_left_;
  if (target_ < 0) mind(from);
}

std::optional<Shot> Bot::act(std::span<const Silhouette> figures) {
  now_ += turn_s;
  watch_target(figures);
  if (!can_fire_) look_round(figures);
  const std::optional<Shot> shot = fire(figures);
  if (!follower_.is_on_link()) decide();
  move();
  return shot;
}

}  // namespace levelproof
