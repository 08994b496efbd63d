// The serpent is a chain of spheres. Only the head steers, in a sine wave, and each vertebra follows its track, so all
// are as clear of solids as the head was. It cannot turn on the spot: with no room to turn around, it backs out.
#include <deque>

#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

using std::numbers::pi;
constexpr double wavelength_in_radii = 10;
constexpr double widest_wave_rad = radians(35);
constexpr double turn_end_rad = radians(30);
constexpr double backing_speed_share = 0.5;
// Against a wall, its head still bends as if it went on by this share.
constexpr double min_bending_share = 0.3;
constexpr double min_slither_share = 0.5;
constexpr int ticks_per_look = 4;
constexpr int forging_ticks = 45;
constexpr double give_way_range_in_radii = 5;
// A vertebra may cut the corner between two track points by this much.
constexpr double deepest_cut_m = 0.004;
constexpr double min_point_spacing_m = 1e-3;
constexpr double kept_track_m = 40;
constexpr double laying_stride_m = 0.08;
constexpr int laying_bearings = 16;
constexpr double corner_rad = pi / 2;
// Shares of the tightest bend.
constexpr std::array laying_bends{0.0, 0.2, -0.2, 0.5, -0.5, 1.0, -1.0};

// Where the head was, or the tail went first.
struct TrackPoint {
  BodyState state;
  double along;  // m of track
  double heading;
};

using Track = std::deque<TrackPoint>;

// Lengthens the track behind the tail. False if it is blocked.
bool extend_tail(CharacterController& controller, Track& track, double stride, double bend) {
  const TrackPoint tail = track.front();
  const double heading = tail.heading + bend * stride / controller.body().radius;
  const BodyState next = step_avoiding_drops(controller, tail.state, heading_of(heading) * (-stride / tick_s), false);
  const double gain = horizontal_distance(next.feet, tail.state.feet);
  if (gain < min_slither_share * stride || !next.is_alive()) return false;
  track.push_front({next, tail.along - distance(next.feet, tail.state.feet), bearing_of(tail.state.feet - next.feet)});
  return true;
}

// Walls can wind a tail more tightly than the body bends. It ends there.
void lay_tail(CharacterController& controller, Track& track, double span, double bend) {
  const double stride = std::min(laying_stride_m, controller.body().speed * tick_s);
  double winding = 0;
  while (-track.front().along < span && extend_tail(controller, track, stride, bend)) {
    winding += turn_between(track[1].heading, track[0].heading);
    if (std::abs(winding) <= -track.front().along / controller.body().radius + corner_rad) continue;
    track.pop_front();
    return;
  }
}

// The straightest arc that holds the whole body, or else the longest.
Track laid_out(CharacterController& controller, const BodyState& head, double heading, double span) {
  Track longest{{head, 0, heading}};
  for (const double bend : laying_bends) {
    for (int i = 0; i < laying_bearings && -longest.front().along < span; ++i) {
      const int rung = (i + 1) / 2 * (i % 2 == 0 ? -1 : 1);
      Track track{{head, 0, heading + 2 * pi * rung / laying_bearings}};
      lay_tail(controller, track, span, bend);
      if (track.front().along < longest.front().along) longest = std::move(track);
    }
  }
  return longest;
}

class Serpent : public Creature {
 public:
  Serpent(const Body& body, CharacterController controller, const BodyState& head, double heading)
      : Creature(body),
        controller_(std::move(controller)),
        span_(length_of(body) - 2 * body.radius),
        track_(laid_out(controller_, head, heading, span_)),
        head_(track_.back()),
        shortfall_(std::max(0.0, span_ + track_.front().along)) {}

  void step(const SteeringCommand& command) override {
    ++log().sweeps;
    if (!command.aim || command.is_in_reach) return advance(controller_.step(head_.state, {}));
    const double error = turn_between(head_.heading, bearing_of(*command.aim - feet()));
    forging_ = std::max(0, forging_ - 1);
    if (std::abs(error) < turn_end_rad) side_ = 0;
    const bool must_turn_around = side_ == 0 && std::abs(error) > reversing_angle_rad && head_.state.is_standing();
    if (must_turn_around && waited_++ % ticks_per_look == 0) {
      side_ = side_to_turn(command, feet(), head_.heading, error);
      if (side_ != 0) log().count(Manoeuvre::UTurn);
    }
    if (!must_turn_around || side_ != 0) {
      waited_ = 0;
      log().reversal = {};
      return slither(command, error);
    }
    // With its tail against a wall, it looks for room further on.
    if (forging_ == 0 && !back_up()) forging_ = forging_ticks;
    if (forging_ > 0) slither(command, 0);
  }

  [[nodiscard]] Vec3 feet() const override { return head_.state.feet; }
  [[nodiscard]] bool is_alive() const override { return head_.state.is_alive(); }
  [[nodiscard]] double shortfall() const override { return shortfall_; }
  [[nodiscard]] CreatureShape figure() const override {
    CreatureShape figure{
        .forward = heading_of(head_.heading), .capsule = capsule_of(controller_.body()), .capsules = {feet()}};
    const int vertebrae = static_cast<int>(std::ceil(span_ / body().radius - 1e-9));
    for (int i = 1; i <= vertebrae; ++i) figure.capsules.push_back(point_at(head_.along - span_ * i / vertebrae));
    return figure;
  }

 private:
  [[nodiscard]] Vec3 point_at(double along) const {
    const auto next = std::ranges::lower_bound(track_, along, {}, &TrackPoint::along);
    if (next == track_.begin()) return next->state.feet;
    if (next == track_.end()) return feet();
    const TrackPoint& last = *(next - 1);
    const double spacing = next->along - last.along;
    const double share = (along - last.along) / spacing;
    const bool may_cut = square(spacing) < 8 * body().radius * deepest_cut_m;
    return lerp(last.state.feet, next->state.feet, may_cut ? share : std::round(share));
  }

  // The wave is as wide as the walls let it be, and dies down near the aim.
  [[nodiscard]] double wave(const SteeringCommand& command) const {
    const double wavelength = wavelength_in_radii * body().radius;
    const double room = std::min(command.clearance, horizontal_distance(feet(), command.aim.value_or(feet())) / 4);
    return std::min(widest_wave_rad, room * pi / wavelength) * std::cos(2 * pi * head_.along / wavelength);
  }

  void slither(const SteeringCommand& command, double error) {
    const Vec3 ahead = heading_of(head_.heading);
    const double aside =
        dot(push_of_peers(command, feet(), ahead, give_way_range_in_radii * body().radius), left_of(ahead));
    const double radius = turning_radius_of(body());
    const double tightest_speed = radius * radians(body().turn_rate);
    const double speed =
        std::min(body().speed * command.pace,
                 std::max(tightest_speed, side_ != 0 ? 0 : turning_speed(body(), command, feet(), error)));
    const double most = std::min(radians(body().turn_rate), speed * gain_share_ / radius) * tick_s;
    const double wanted = side_ != 0 ? side_ * pi : error + wave(command) + aside * std::min(1.0, command.clearance);
    head_.heading += moved_towards(0, wanted, most);
    const BodyState next =
        step_avoiding_drops(controller_, head_.state, heading_of(head_.heading) * speed, command.may_drop);
    gain_share_ = std::max(min_bending_share, horizontal_distance(next.feet, feet()) / (speed * tick_s));
    advance(next);
  }

  void advance(const BodyState& next) {
    head_.state = next;
    head_.along = track_.back().along + distance(track_.back().state.feet, next.feet);
    if (head_.along - track_.back().along >= min_point_spacing_m) track_.push_back(head_);
    while (track_.front().along < head_.along - span_ - kept_track_m) track_.pop_front();
  }

  // The head retraces its track. It cannot go back up a drop.
  bool back_up() {
    const double stride = backing_speed_share * body().speed * tick_s;
    backing_credit_ = std::min(backing_credit_ + stride, 4 * stride);
    while (backing_credit_ > 0) {
      const TrackPoint before = track_.size() > 1 ? track_[track_.size() - 2] : head_;
      while (track_.front().along >= before.along - span_) {
        if (!extend_tail(controller_, track_, stride, 0)) return false;
      }
      // A serpent that is only a head may have left no track to back along.
      if (track_.size() < 2) return false;
      if (before.state.ground > head_.state.ground + 2 * body().step + body().radius) return false;
      if (log().reversal.length == 0) log().count(Manoeuvre::BackUp);
      log().reverse(feet(), head_.along - before.along);
      backing_credit_ -= head_.along - before.along;
      head_ = before;
      track_.pop_back();
    }
    return true;
  }

  CharacterController controller_;
  double span_;  // m from the middle of the head to that of the last vertebra
  Track track_;
  TrackPoint head_;
  double shortfall_;
  int side_ = 0;  // of the U-turn that it is in
  int waited_ = 0;
  int forging_ = 0;
  double gain_share_ = 1;
  double backing_credit_ = 0;  // m
};

}  // namespace

std::unique_ptr<Creature> spawn_serpent(const Environment& environment, const Vec3& point, double heading) {
  CharacterController controller(environment.world, environment.doors, proxy_body_for(environment.body).body);
  const std::optional<BodyState> state = controller.settle(point);
  if (!state || !state->is_standing()) return nullptr;
  return std::make_unique<Serpent>(environment.body, std::move(controller), *state, heading);
}

}  // namespace levelproof
