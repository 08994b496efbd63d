#include "agents/bots/ambusher.h"

#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr int ticks_per_decision = 6;
constexpr double clearance_m = 0.15;
// An element whose foot is higher than this above the ground behind it is a crown or a roof.
constexpr double highest_foot_m = 0.6;
constexpr double ambusher_eye_share = 0.93;
constexpr double peep_m = 3;
constexpr double peep_pace = 0.5;
constexpr double shortest_run_m = 3;
constexpr double longest_run_m = 18;
constexpr double cover_arrival_m = 0.3;
constexpr int covers_tried = 4;
constexpr double look_ahead_m = 1;
constexpr std::array swerves_deg{30.0, 60.0, 90.0, 120.0};
// The least and most seconds of each step, in their order.
constexpr std::array<std::pair<double, double>, 4> step_lengths_s{{{0.4, 1}, {1.5, 1.5}, {1, 2}, {5, 5}}};

}  // namespace

std::optional<BodyState> standing_behind(CharacterController& controller, const CoverObject& cover_object,
                                         const Vec3& eye) {
  const Vec3 middle = cover_object.bounds.centre();
  const Vec3 away = normalized(horizontal(middle - eye));
  const Vec3 half = cover_object.bounds.size() / 2;
  // As far as its box reaches that way.
  const double depth = std::min(half.x / std::abs(away.x), half.z / std::abs(away.z));
  if (!std::isfinite(depth)) return std::nullopt;
  const Vec3 place = middle + away * (depth + controller.body().radius + clearance_m);
  const std::optional<double> floor = floor_below(controller.world(), place);
  if (!floor || cover_object.bounds.min.y > *floor + highest_foot_m) return std::nullopt;
  const std::optional<BodyState> state = controller.settle(horizontal(place) + up(*floor));
  return state && state->is_standing() ? state : std::nullopt;
}

int points_seen(const World& world, const Vec3& eye, const Vec3& feet, double height, double radius) {
  const Vec3 aside = left_of(normalized(horizontal(feet - eye))) * radius;
  const std::array<Vec3, points_on_a_body> points{up(ambusher_eye_share * height), up(0.6 * height),
                                                  up(0.7 * height) + aside, up(0.7 * height) - aside, up(0.3 * height)};
  return static_cast<int>(
      std::ranges::count_if(points, [&](const Vec3& point) { return world.in_sight(eye, feet + point, {}); }));
}

void Ambusher::begin(AmbushStep step) {
  const auto [least, most] = step_lengths_s.at(static_cast<std::size_t>(step));
  doing_ = step;
  time_ = 0;
  side_ = 0;
  length_ = random_.uniform(least, most);
  next_shot_ = skill_.reaction_time;
}

// To the cover that is least far and nearest to the player. With none in range, it ducks where it is.
void Ambusher::run_on(CharacterController& controller, const std::vector<CoverObject>& cover_objects,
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
    const std::optional<BodyState> place = standing_behind(controller, cover_objects[index], target);
    if (!place) continue;
    const Body& body = controller.body();
    if (points_seen(controller.world(), target, place->feet, skill_.crouch * body.height, body.radius) <=
        points_on_a_body / 2) {
      aim_ = place->feet;
      return begin(AmbushStep::Running);
    }
    if (++tried == covers_tried) break;
  }
  begin(AmbushStep::Hiding);
}

void Ambusher::decide(CharacterController& controller, const std::vector<CoverObject>& cover_objects,
                      const Vec3& target) {
  const bool is_over = time_ >= length_;
  const auto sees = [&] {
    return distance(state_.feet, target) <= skill_.range &&
           controller.world().in_sight(state_.feet + up(ambusher_eye_share * controller.body().height), target, {});
  };
  if (doing_ == AmbushStep::Hiding && is_over) {
    aim_ =
        state_.feet + left_of(normalized(horizontal(target - state_.feet))) * (random_.chance(0.5) ? peep_m : -peep_m);
    begin(AmbushStep::Peeking);
  } else if (doing_ == AmbushStep::Peeking && sees()) {
    begin(AmbushStep::Shooting);
  } else if (doing_ == AmbushStep::Running) {
    const bool is_there = horizontal_distance(aim_, state_.feet) < cover_arrival_m;
    covers_reached_ += is_there ? 1 : 0;
    if (is_there || is_over) begin(AmbushStep::Hiding);
  } else if (doing_ != AmbushStep::Hiding && is_over) {
    run_on(controller, cover_objects, target);
  } else if (doing_ == AmbushStep::Shooting && time_ >= next_shot_ && sees()) {
    ++shots_;
    next_shot_ = time_ + 1 / skill_.fire_rate;
  }
}

// It keeps to one side of whatever is in its way, so that it gets round.
double Ambusher::free_bearing(CharacterController& controller) {
  const double straight = bearing_of(aim_ - state_.feet);
  const double look = std::min(look_ahead_m, horizontal_distance(aim_, state_.feet));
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
  const double speed = controller.body().speed * (doing_ == AmbushStep::Peeking ? peep_pace : 1);
  Vec3 velocity = moves ? clamp_length(horizontal(aim_ - state_.feet) * ticks_per_second, speed) : Vec3{};
  if (doing_ == AmbushStep::Running) velocity = heading_of(free_bearing(controller)) * length(velocity);
  state_ = step_avoiding_drops(controller, state_, velocity, false);
}

}  // namespace levelproof
