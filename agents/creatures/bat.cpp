// The bat is a flying sphere, after Savidis, "There is more to PCG than Meets the Eye". It turns by banking. Where it
// must turn around and neither side has room, it flies half a loop and rolls upright again.
#include "agents/character/target.h"
#include "agents/creatures/steering.h"
#include "sim/collision/near_triangles.h"
#include "sim/collision/shadows.h"
#include "sim/navigation/free_heights.h"

namespace levelproof {
namespace {

using std::numbers::pi;
constexpr double speeding_time_s = 0.15;
constexpr double climbing_time_s = 0.2;
constexpr double climbing_share = 0.7;  // of its speed
constexpr double min_speed_share = 0.03;
constexpr double flipping_speed_share = 0.4;
constexpr double steepest_bank_rad = radians(60);
constexpr double level_roll_rad = radians(25);
constexpr double rolling_rate = 2;  // times its turn rate
constexpr double bank_end_rad = radians(20);
// It starts to turn this much before it must.
constexpr double wall_margin_m = 0.5;
constexpr int turn_tries = 6;  // in half a circle
constexpr int ticks_per_probe = 3;
constexpr double attack_range_m = 5;
constexpr int passing_ticks = 40;
constexpr double flock_range_in_radii = 6;
constexpr int max_slides = 3;
constexpr Vec3 bat_margin_m{0.8, 0.3, 0.8};

class Bat : public Creature {
 public:
  Bat(const Environment& environment, const Vec3& feet, double heading)
      : Creature(environment.body),
        near_(environment.world, environment.doors, bat_margin_m),
        feet_(feet),
        heading_(heading) {}

  void step(const SteeringCommand& command) override {
    // After a strike it flies on for a moment, as if it had no aim.
    if (command.is_in_reach && passing_ == 0) passing_ = passing_ticks;
    passing_ = std::max(0, passing_ - 1);
    const bool roams = !command.aim || passing_ > 0;
    if (!flip_ && side_ == 0) roams ? avoid_walls(command) : turn_to_aim(command);
    if (flip_) return flip();
    steer(command, roams);
    ++ticks_;
  }

  [[nodiscard]] Vec3 feet() const override { return feet_; }
  [[nodiscard]] bool can_attack() const override { return !flip_ && !is_inverted_; }
  [[nodiscard]] CreatureShape figure() const override {
    const Vec3 ahead = heading_of(heading_);
    const double pitch = flip_ ? flip_->pitch * flip_->sense : 0;
    const Vec3 back = up(std::cos(pitch)) - ahead * std::sin(pitch);
    return {ahead * std::cos(pitch) + up(std::sin(pitch)),
            back * std::cos(roll_) + left_of(ahead) * std::sin(roll_),
            sphere(),
            {feet_}};
  }

 private:
  struct Flip {
    double pitch;  // radians of the half loop that are flown
    double sense;  // 1 upwards, -1 downwards
    double speed;  // m/s
  };

  [[nodiscard]] Capsule sphere() const { return {body().radius, 2 * body().radius}; }
  [[nodiscard]] double turn_per_tick() const { return radians(body().turn_rate) * tick_s; }

  void begin_turn(const SteeringCommand& command, int side, double angle) {
    side_ = side;
    turn_left_ = angle;
    log().count(side == 0 ? Manoeuvre::FlipTurn : Manoeuvre::Bank);
    if (side != 0) return;
    const Heights free = command.node >= 0 ? (*command.nav_grid)[command.node].free : Heights{-infinity, infinity};
    const double above = free.high - feet_.y;
    const double below = feet_.y - free.low;
    const double speed = flipping_speed_share * body().speed;
    const bool climbs = above >= std::min(below, 2 * speed / radians(body().turn_rate));
    flip_ = {0, climbs ? 1.0 : -1.0, speed};
  }

  // With nowhere to go, it flies straight until a wall is ahead, and then takes the least turn that leads on.
  void avoid_walls(const SteeringCommand& command) {
    if (command.node < 0 || ticks_ % ticks_per_probe != 0) return;
    const double run = turning_radius_of(body()) + wall_margin_m;
    if (command.nav_grid->has_room_to_turn(command.node, feet_, heading_, 0, run)) return;
    for (int i = 1; i <= turn_tries; ++i) {
      for (const int side : {1, -1}) {
        const double angle = pi * i / turn_tries;
        if (command.nav_grid->has_room_to_turn(command.node, feet_, heading_, side * angle, run))
          return begin_turn(command, side, angle);
      }
    }
    begin_turn(command, 0, pi);
  }

  // It hovers up to an aim that is very near, instead of banking.
  void turn_to_aim(const SteeringCommand& command) {
    const Vec3 offset = horizontal(command.aim.value_or(feet_) - feet_);
    const double error = turn_between(heading_, bearing_of(offset));
    if (std::abs(error) > reversing_angle_rad && length(offset) > turning_radius_of(body()))
      begin_turn(command, side_to_turn(command, feet_, heading_, error), 2 * pi);
  }

  void flip() {
    if (!flip_) return;
    flip_->pitch = std::min(pi, flip_->pitch + turn_per_tick());
    fly((heading_of(heading_) * std::cos(flip_->pitch) + up(flip_->sense * std::sin(flip_->pitch))) * flip_->speed);
    if (flip_->pitch < pi) return;
    heading_ += pi;
    roll_ = std::remainder(roll_ + pi, 2 * pi);
    is_inverted_ = true;
    speed_ = flip_->speed;
    climb_ = 0;
    flip_.reset();
  }

  [[nodiscard]] double wanted_height(const SteeringCommand& command, bool roams) const {
    if (roams) return command.node >= 0 ? (*command.nav_grid)[command.node].feet.y : feet_.y;
    const bool attacks = command.prey && can_attack() && horizontal_distance(*command.prey, feet_) < attack_range_m;
    if (!attacks) return command.aim.value_or(feet_).y;
    return std::clamp(command.prey->y + body().reach / 2, command.line.free.low, command.line.free.high);
  }

  void steer(const SteeringCommand& command, bool roams) {
    const Vec3 ahead = heading_of(heading_);
    const Vec3 push = push_of_peers(command, feet_, ahead, flock_range_in_radii * body().radius);
    const Vec3 offset = roams ? ahead : horizontal(command.aim.value_or(feet_) - feet_);
    const double error = length(offset) > contact_tolerance_m ? turn_between(heading_, bearing_of(offset)) : 0;
    const double aside = std::clamp(dot(push, left_of(ahead)), -1.0, 1.0) * std::min(1.0, command.clearance);
    const double turn = moved_towards(0, side_ != 0 ? side_ * pi : error + aside, turn_per_tick());
    heading_ += turn;
    turn_left_ -= std::abs(turn);
    if (turn_left_ <= 0 || (!roams && std::abs(error) < bank_end_rad)) side_ = 0;

    const double top = body().speed * command.pace;
    const double rise = wanted_height(command, roams) - feet_.y;
    double speed = top * std::clamp(1 + dot(push, ahead), 0.3, 1.0);
    if (!roams) {
      if (side_ == 0) speed = std::min(speed, turning_speed(body(), command, feet_, error));
      // It must be at the height of an opening by the time that it gets there.
      speed = std::min(speed, command.line.leeway * climbing_share * top / (std::abs(rise) + 1e-9));
    }
    const double least = std::min(min_speed_share * top, roams ? infinity : length(offset) * ticks_per_second);
    speed_ = moved_towards(speed_, std::max(speed, least), body().speed * tick_s / speeding_time_s);
    // It spreads the climb or descent to an opening over most of the distance there.
    const bool has_opening = !roams && std::isfinite(command.line.leeway);
    const double climbing_time = std::max(climbing_time_s, has_opening ? command.line.leeway / top / 2 : 0);
    const double climb = moved_towards(0, rise / climbing_time + push.y * top / 2, climbing_share * top);
    climb_ = moved_towards(climb_, climb, body().speed * tick_s / speeding_time_s);
    fly(clamp_length(heading_of(heading_) * speed_ + up(climb_), body().speed));
    roll(turn, !roams && command.line.passes_low_gate);
  }

  void roll(double turn, bool is_at_gate) {
    if (is_at_gate && gate_side_ == 0) log().count(Manoeuvre::GateRoll);
    if (!is_at_gate || gate_side_ == 0) gate_side_ = !is_at_gate ? 0 : roll_ < 0 ? -1 : 1;
    const double wanted = is_at_gate ? gate_side_ * pi / 2 : steepest_bank_rad * turn / turn_per_tick();
    roll_ = moved_towards(roll_, wanted, rolling_rate * turn_per_tick());
    if (std::abs(roll_ - wanted) < level_roll_rad) is_inverted_ = false;
  }

  // It slides along what it meets. A kill volume is a wall to it.
  void fly(const Vec3& velocity) {
    Vec3 motion = velocity * tick_s;
    const std::vector<const Triangle*>& triangles = near_.in(sphere().bounds_at(feet_).grown(length(motion)));
    for (int i = 0; i < max_slides && length(motion) > contact_tolerance_m; ++i) {
      ++log().sweeps;
      const std::optional<SweepHit> first = sweep_all(triangles, sphere(), feet_, motion);
      feet_ += motion * (first ? first->share : 1);
      if (!first) return;
      motion = (motion - first->contact.normal * dot(motion, first->contact.normal)) * (1 - first->share);
    }
  }

  NearTriangles near_;
  Vec3 feet_;
  double heading_;
  double roll_ = 0;   // radians, to the left
  double speed_ = 0;  // m/s, horizontally
  double climb_ = 0;  // m/s
  int side_ = 0;      // of the banked turn that it is in
  double turn_left_ = 0;
  int gate_side_ = 0;
  std::optional<Flip> flip_;
  bool is_inverted_ = false;
  int passing_ = 0;
  int ticks_ = 0;
};

}  // namespace

// The point is its middle. A marker on the floor or at the ceiling is moved clear of it.
std::unique_ptr<Creature> spawn_bat(const Environment& environment, const Vec3& point, double heading) {
  constexpr double outdoors_cost_m = 0.1;
  const double radius = environment.body.radius;
  std::vector<const Triangle*> triangles;
  environment.world.gather(Box{point, point}.grown({radius, infinity, radius}), environment.doors, triangles);
  SlotFinder finder({radius, 2 * radius});
  std::pair<double, double> best{infinity, 0};
  for (const Slot& slot : finder.slots_at(point, triangles)) {
    const double feet = std::clamp(point.y - radius, slot.low, slot.high);
    const Vec3 middle{point.x, feet + radius, point.z};
    const double moved = std::abs(middle.y - point.y);
    const bool goes_through = moved > 0 && (!sees_marker(environment.world, environment.doors, middle, point) ||
                                            (!std::isfinite(slot.low) && middle.y < point.y));
    if (moved > radius + environment.body.step || goes_through ||
        environment.world.inside_solid(middle, environment.doors) || environment.world.inside_kill_volume(middle))
      continue;
    const double outdoors = (std::isfinite(slot.low) ? 0 : 2) + (std::isfinite(slot.high) ? 0 : 1);
    best = std::min(best, {moved + outdoors * outdoors_cost_m, feet});
  }
  if (!std::isfinite(best.first)) return nullptr;
  return std::make_unique<Bat>(environment, Vec3{point.x, best.second, point.z}, heading);
}

}  // namespace levelproof
