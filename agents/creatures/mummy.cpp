// A biped. It goes the way that it faces, so it slows down to turn, and it takes a moment to get going. In a group it
// goes as its crowd lets it.
#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr double starting_time_s = 0.25;
constexpr double give_way_angle_rad = radians(20);

class Mummy : public Creature {
 public:
  Mummy(Walker walker, const BodyState& state, double heading)
      : Creature(walker.body()), walker_(std::move(walker)), state_(state), heading_(heading) {}

  void step(const Orders& orders) override {
    double speed = 0;
    if (orders.aim) {
      const Vec3 straight = horizontal(*orders.aim - state_.feet);
      const Vec3 wanted = orders.jostled.value_or(normalized(straight) * (body().speed * orders.pace));
      const double error = length(wanted) > 0 ? turn_between(heading_, bearing_of(wanted)) : 0;
      heading_ += moved_towards(0, error, radians(body().turn_rate) * tick_s);
      if (!orders.is_in_reach && std::abs(error) < std::numbers::pi / 2)
        speed =
            std::min({length(wanted), turning_speed(body(), orders, state_.feet, error), length(straight) / tick_s});
      const bool gives_way =
          orders.jostled && dot(normalized(wanted), normalized(straight)) < std::cos(give_way_angle_rad);
      if (gives_way && !gives_way_) log().count(Manoeuvre::GiveWay);
      gives_way_ = gives_way;
    }
    speed_ = std::min(speed, speed_ + body().speed * tick_s / starting_time_s);
    const Vec3 motion =
        clear_of_peers(orders, state_.feet, heading_of(heading_) * (speed_ * tick_s), 2 * body().radius);
    state_ = step_with_care(walker_, state_, motion * ticks_per_second, orders.may_drop);
    ++log().sweeps;
  }

  [[nodiscard]] Vec3 feet() const override { return state_.feet; }
  [[nodiscard]] bool is_alive() const override { return state_.is_alive(); }
  [[nodiscard]] Figure figure() const override {
    return {.forward = heading_of(heading_), .capsule = capsule_of(body()), .capsules = {state_.feet}};
  }

 private:
  Walker walker_;
  BodyState state_;
  double heading_;
  double speed_ = 0;
  bool gives_way_ = false;
};

}  // namespace

std::unique_ptr<Creature> spawn_mummy(const Habitat& habitat, const Vec3& point, double heading) {
  Walker walker(habitat.world, habitat.doors, habitat.body);
  const std::optional<BodyState> state = walker.settle(point);
  return state && state->is_standing() ? std::make_unique<Mummy>(std::move(walker), *state, heading) : nullptr;
}

}  // namespace levelproof
