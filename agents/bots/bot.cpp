#include "agents/bots/bot.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double skill_spread = 0.2;
// Bots leave their spawns at different times, so that no match hangs on the last centimetre of a race.
constexpr double latest_start_s = 1.5;
constexpr double sight_in_ranges = 1.5;
constexpr double memory_s = 4;
constexpr double head_share_of_glances = 0.4;
constexpr int glances_at_target = 3;
// Factors on the accuracy.
constexpr double accuracy_at_range = 0.5;
constexpr double accuracy_on_the_run = 0.5;
constexpr double accuracy_at_a_runner = 0.75;
constexpr double width_in_radii = 0.8;
constexpr double lowest_aim_share = 0.1;
constexpr double highest_aim_share = 1.05;

// How far it runs for cover when it is under fire, and when it is not.
constexpr double dash_m = 5;
constexpr double bound_m = 10;
constexpr double min_bound_gain_m = 2;
constexpr double worth_of_gain = 0.3;
constexpr double jitter_m = 2;
constexpr std::size_t max_shelters_tried = 5;
constexpr double search_interval_s = 0.7;
constexpr std::array peep_steps_m{0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5};
constexpr double longest_run_s = 3;
constexpr double min_hiding_s = 0.4;
constexpr double max_hiding_s = 1;
constexpr double min_peeping_s = 1.5;
constexpr double max_peeping_s = 3;
constexpr double glance_rad = radians(40);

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

// A random point on the silhouette, so that cover stops shots in proportion to what it hides of the body.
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

void Bot::remember_threat(const Vec3& threat) {
  threat_ = threat;
  alert_until_ = now_ + memory_s;
}

void Bot::watch_target(std::span<const Silhouette> silhouettes) {
  can_fire_ = false;
  if (target_ < 0) return;
  const Silhouette& target = silhouettes[target_];
  std::optional<Vec3> seen;
  const double apart = distance(feet(), target.feet);
  const bool is_about = target.is_alive && apart <= sight_in_ranges * skill_.range;
  for (int glance = 0; is_about && !seen && glance < glances_at_target; ++glance) seen = glimpse(target, glance == 0);
  if (!seen) {
    target_ = -1;
    return;
  }
  can_fire_ = apart <= skill_.range && map_.lines().shoots_what_it_sees(eye(), *seen);
  remember_threat(target.feet + up(map_.eyes().standing));
}

// One ray for each enemy in its field of view, so that the less there is to see, the later it is seen.
void Bot::look_around(std::span<const Silhouette> silhouettes) {
  const double min_cosine = std::cos(radians(skill_.field_of_view / 2));
  double nearest = target_ >= 0 ? distance(feet(), silhouettes[target_].feet) : sight_in_ranges * skill_.range;
  for (int index = 0; index < std::ssize(silhouettes); ++index) {
    const Silhouette& figure = silhouettes[index];
    const Vec3 offset = figure.feet - feet();
    if (figure.side == side_ || !figure.is_alive || index == target_ || length_squared(offset) >= square(nearest))
      continue;
    if (dot(horizontal(offset), facing_) < min_cosine * length(horizontal(offset))) continue;
    if (!glimpse(figure, random_.chance(head_share_of_glances))) continue;
    nearest = length(offset);
    target_ = index;
    next_shot_ = std::max(next_shot_, now_ + skill_.reaction_time);
    remember_threat(figure.feet + up(map_.eyes().standing));
  }
}

std::optional<Shot> Bot::fire(std::span<const Silhouette> silhouettes) {
  if (!can_fire_ || now_ < next_shot_) return std::nullopt;
  assert(target_ >= 0 && silhouettes[target_].side != side_);
  next_shot_ = std::max(next_shot_, now_ - turn_s) + 1 / skill_.fire_rate;
  has_fired_from_shelter_ = true;
  const Silhouette& target = silhouettes[target_];
  const double chance = skill_.accuracy *
                        std::lerp(1.0, accuracy_at_range, distance(feet(), target.feet) / skill_.range) *
                        (is_moving_ ? accuracy_on_the_run : 1) * (target.is_moving ? accuracy_at_a_runner : 1);
  const Vec3 aim = point_on(target);
  return Shot{target_, aim, random_.chance(chance) && map_.lines().shoots(eye(), aim)};
}

void Bot::take_shot(const Shot& shot, const Vec3& from) {
  if (shot.hits) --hits_left_;
  if (target_ < 0) remember_threat(from);
}

std::optional<Shot> Bot::act(std::span<const Silhouette> silhouettes) {
  assert(towards_ != nullptr);  // head_for() must come first
  now_ += turn_s;
  watch_target(silhouettes);
  if (!can_fire_) look_around(silhouettes);
  const std::optional<Shot> shot = fire(silhouettes);
  if (!follower_.is_on_link()) decide();
  move();
  return shot;
}

void Bot::head_for(const DistanceField& towards, NavPath path, double near) {
  towards_ = &towards;
  near_ = near;
  follower_.head_for(towards, std::move(path));
}

bool Bot::is_there() const {
  return !follower_.is_on_link() && (follower_.has_arrived() || towards_->cost(follower_.node()) < near_);
}

bool Bot::hides_at(const Vec3& feet) const { return !map_.lines().shoots(threat_, feet + up(map_.eyes().crouching)); }

// It hides anywhere in the node's square, so that the alignment of the grid favours no side.
std::optional<Bot::Shelter> Bot::shelter_at(int node) {
  const NavGrid& nav_grid = map_.nav_grid();
  const double half = nav_grid.pitch() / 2;
  Vec3 hide = map_.feet(node) + Vec3{random_.uniform(-half, half), 0, random_.uniform(-half, half)};
  if (nav_grid.clearance_at(node, hide) < 0) hide = map_.feet(node);
  if (!hides_at(hide) || !nav_grid.straight_run(follower_.node(), feet(), node, hide)) return std::nullopt;

  const Vec3 aside = left_of(normalized(horizontal(threat_ - hide))) * (random_.chance(0.5) ? 1 : -1);
  for (const double step : peep_steps_m) {
    const Vec3 peep = hide + aside * step;
    const Vec3 eye = peep + up(map_.eyes().standing);
    if (!map_.lines().sees(eye, threat_) || !map_.lines().shoots_what_it_sees(eye, threat_)) continue;
    const int there = nav_grid.track(node, peep);
    if (there >= 0 && nav_grid.clearance_at(there, peep) >= 0 && nav_grid.straight_run(node, hide, there, peep))
      return Shelter{hide, peep};
  }
  return std::nullopt;
}

// The cover must bring it at least `min_gain` nearer to where it is going.
bool Bot::seek_cover(double min_gain) {
  next_search_ = now_ + search_interval_s;
  nodes_.clear();
  map_.find_cover_nodes(feet(), can_fire_ ? dash_m : bound_m, nodes_);
  const CoverBits wanted = cover_bits_facing(threat_ - feet());
  std::vector<std::pair<double, int>> ranked;
  for (const int node : nodes_) {
    if ((map_.cover(node) & wanted) == 0 || !towards_->reaches(node)) continue;
    const double gain = towards_->cost(follower_.node()) - towards_->cost(node);
    if (gain >= min_gain)
      ranked.emplace_back(distance(feet(), map_.feet(node)) - worth_of_gain * gain + random_.uniform(0, jitter_m),
                          node);
  }
  const auto last = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(ranked.size(), max_shelters_tried));
  std::partial_sort(ranked.begin(), last, ranked.end());
  for (auto entry = ranked.begin(); entry != last; ++entry) {
    if (const std::optional<Shelter> shelter = shelter_at(entry->second)) {
      shelter_ = *shelter;
      take(Posture::Running, longest_run_s, longest_run_s);
      return true;
    }
  }
  return false;
}

void Bot::take(Posture posture, double min_s, double max_s) {
  posture_ = posture;
  posture_until_ = now_ + random_.uniform(min_s, max_s);
  if (posture == Posture::Peeking) has_fired_from_shelter_ = false;
}

void Bot::decide() {
  const bool is_over = now_ >= posture_until_;
  switch (posture_) {
    case Posture::Advancing:
    case Posture::Standing:
      posture_ = can_fire_ ? Posture::Standing : Posture::Advancing;
      if (is_alert() && now_ >= next_search_) seek_cover(can_fire_ || is_there() ? -dash_m : min_bound_gain_m);
      break;
    case Posture::Running:
      if (is_over) posture_ = Posture::Advancing;
      break;
    case Posture::Hiding:
      // One that sees an enemy from here is outflanked.
      if (can_fire_ && !hides_at(feet())) {
        posture_ = Posture::Standing;
      } else if (is_over) {
        take(Posture::Peeking, min_peeping_s, max_peeping_s);
      }
      break;
    case Posture::Peeking:
      if (is_over && has_fired_from_shelter_ && hides_at(shelter_.hide)) {
        take(Posture::Running, longest_run_s, longest_run_s);
      } else if (is_over) {
        posture_ = Posture::Advancing;
      }
      break;
  }
}

void Bot::move() {
  const Vec3 before = feet();
  if (posture_ == Posture::Running && follower_.step_to(shelter_.hide, ticks_per_turn)) {
    take(Posture::Hiding, min_hiding_s, max_hiding_s);
  } else if (posture_ == Posture::Peeking && !can_fire_) {
    // It edges out no further than it must.
    follower_.step_to(shelter_.peep, ticks_per_turn / 2);
  } else if (posture_ == Posture::Advancing && now_ >= starts_at_ && !is_there()) {
    follower_.advance(ticks_per_turn);
  }
  const Vec3 motion = horizontal(feet() - before);
  is_moving_ = motion != Vec3{};
  if (is_alert() && horizontal(threat_ - feet()) != Vec3{}) {
    facing_ = normalized(horizontal(threat_ - feet()));
  } else {
    facing_ = heading_of(bearing_of(is_moving_ ? motion : facing_) + random_.uniform(-glance_rad, glance_rad));
  }
}

}  // namespace levelproof
