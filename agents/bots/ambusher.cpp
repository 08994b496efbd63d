#include "agents/bots/ambusher.h"

#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr int ticks_per_decision = 6;
constexpr double clearance_m = 0.15;
// A cover object whose base is higher than this above the ground behind it is a treetop or a roof.
constexpr double highest_base_m = 0.6;
constexpr double peek_m = 3;
constexpr double peek_pace = 0.5;
constexpr double shortest_run_m = 3;
constexpr double longest_run_m = 18;
constexpr double cover_arrival_m = 0.3;
constexpr int covers_tried = 4;
constexpr double look_ahead_m = 1;
constexpr std::array swerves_deg{30.0, 60.0, 90.0, 120.0};
// The minimum and maximum duration of each AmbushStep.
constexpr std::array<std::pair<double, double>, 4> step_durations_s{{{0.4, 1}, {1.5, 1.5}, {1, 2}, {5, 5}}};

}  // namespace

std::optional<BodyState> standing_behind(CharacterController& controller, const CoverObject& cover_object,
                                         const Vec3& eye) {
  const Vec3 middle = cover_object.bounds.centre();
  const Vec3 away = normalized(horizontal(middle - eye));
  const Vec3 half = cover_object.bounds.size() / 2;
  // The distance from the box's centre to its side in that direction.
  const double depth = std::min(half.x / std::abs(away.x), half.z / std::abs(away.z));
  if (!std::isfinite(depth)) return std::nullopt;
  const Vec3 position = middle + away * (depth + controller.body().radius + clearance_m);
  const std::optional<double> floor = floor_below(controller.world(), position);
  if (!floor || cover_object.bounds.min.y > *floor + highest_base_m) return std::nullopt;
  const std::optional<BodyState> state = controller.settle(horizontal(position) + up(*floor));
  return state && state->is_standing() ? state : std::nullopt;
}

int points_seen(const World& world, const Vec3& eye, const Vec3& feet, double height, double radius) {
  const Vec3 aside = left_of(normalized(horizontal(feet - eye))) * radius;
  const std::array<Vec3, points_on_a_body> points{up(eye_height(height)), up(0.6 * height), up(0.7 * height) + aside,
                                                  up(0.7 * height) - aside, up(0.3 * height)};
  return static_cast<int>(
      std::ranges::count_if(points, [&](const Vec3& point) { return world.in_sight(eye, feet + point, {}); }));
}

void Ambusher::begin(AmbushStep step) {
  const auto [shortest, longest] = step_durations_s.at(static_cast<std::size_t>(step));
  doing_ = step;
  time_ = 0;
  side_ = 0;
  duration_ = random_.uniform(shortest, longest);
  next_shot_ = skill_.reaction_time;
}

// Picks cover that is near to both the ambusher and the player. With none in range, it ducks where it is.
void Ambusher::run_to_cover(CharacterController& controller, const std::vector<CoverObject>& cover_objects,
                            const Vec3& target) {
  std::vector<std::pair<double, int>> ranked;
  for (int i = 0; i < std::ssize(cover_objects); ++i) {
    const Vec3 middle = cover_objects[i].bounds.centre();
    const double run = horizontal_distance(middle, state_.feet);
    if (run >= shortest_run_m && run <= longest_run_m)
      ranked.emplace_back(run + horizontal_distance(middle, target) / 2, i);
  }
  std::ranges::sort(ranked);
  int tried = 0;
  for (const auto& [rank, index] : ranked) {
    const std::optional<BodyState> position = standing_behind(controller, cover_objects[index], target);
    if (!position) continue;
    const Body& body = controller.body();
    if (points_seen(controller.world(), target, position->feet, skill_.crouch * body.height, body.radius) <=
        points_on_a_body / 2) {
      goal_ = position->feet;
      return begin(AmbushStep::Running);
    }
    if (++tried == covers_tried) break;
  }
  begin(AmbushStep::Hiding);
}

void Ambusher::decide(CharacterController& controller, const std::vector<CoverObject>& cover_objects,
                      const Vec3& target) {
  const bool is_over = time_ >= duration_;
  const auto sees = [&] {
    return distance(state_.feet, target) <= skill_.range &&
           controller.world().in_sight(state_.feet + up(eye_height(controller.body().height)), target, {});
  };
  if (doing_ == AmbushStep::Hiding && is_over) {
    goal_ =
        state_.feet + left_of(normalized(horizontal(target - state_.feet))) * (random_.chance(0.5) ? peek_m : -peek_m);
    begin(AmbushStep::Peeking);
  } else if (doing_ == AmbushStep::Peeking && sees()) {
    begin(AmbushStep::Shooting);
  } else if (doing_ == AmbushStep::Running) {
    const bool is_there = horizontal_distance(goal_, state_.feet) < cover_arrival_m;
    covers_reached_ += is_there ? 1 : 0;
    if (is_there || is_over) begin(AmbushStep::Hiding);
  } else if (doing_ != AmbushStep::Hiding && is_over) {
    run_to_cover(controller, cover_objects, target);
  } else if (doing_ == AmbushStep::Shooting && time_ >= next_shot_ && sees()) {
    ++shots_;
    next_shot_ = time_ + 1 / skill_.fire_rate;
  }
}

// Steers around an obstacle, always to the same side during one run, so that it gets past.
double Ambusher::free_bearing(CharacterController& controller) {
  const double straight = bearing_of(goal_ - state_.feet);
  const double look = std::min(look_ahead_m, horizontal_distance(goal_, state_.feet));
  const auto is_free = [&](double turn_deg) {
    const std::optional<SweepHit> hit =
        controller.first_hit(state_.feet + up(controller.body().step), heading_of(straight + radians(turn_deg)) * look);
    return !hit || hit->contact.normal.y > std::cos(radians(controller.body().max_slope));
  };
  if (is_free(0)) return straight;
  for (const double turn_deg : swerves_deg) {
    if (side_ == 0) side_ = is_free(turn_deg) ? 1 : is_free(-turn_deg) ? -1 : 0;
    if (side_ != 0 && is_free(side_ * turn_deg)) return straight + radians(side_ * turn_deg);
  }
  return straight;
}

void Ambusher::step(CharacterController& controller, const std::vector<CoverObject>& cover_objects,
                    const Vec3& target) {
  time_ += tick_s;
  if (++ticks_ % ticks_per_decision == 0) decide(controller, cover_objects, target);
  const bool moves = doing_ == AmbushStep::Running || doing_ == AmbushStep::Peeking;
  if (!moves && state_.is_standing()) return;
  const double speed = controller.body().speed * (doing_ == AmbushStep::Peeking ? peek_pace : 1);
  Vec3 velocity = moves ? clamp_length(horizontal(goal_ - state_.feet) * ticks_per_second, speed) : Vec3{};
  if (doing_ == AmbushStep::Running) velocity = heading_of(free_bearing(controller)) * length(velocity);
  state_ = step_avoiding_drops(controller, state_, velocity, false);
}

}  // namespace levelproof
