#include "agents/bots/traveller.h"

#include "core/golden_angle.h"
#include "sim/streaming/chunk_stream.h"

namespace levelproof {
namespace {

constexpr double usual_leg_s = 1;
constexpr int min_leg_ticks = 6;
constexpr int longest_fall_ticks = 600;
constexpr std::array turns_deg{0.0, 25.0, -25.0, 50.0, -50.0, 80.0, -80.0, 110.0, -110.0, 145.0, -145.0, 180.0};
// A share of a leg's length. Less means sliding along a wall, or slipping on a slope.
constexpr double min_headway = 0.6;
constexpr std::size_t legs_remembered = 1000;
constexpr int places_tried = 200;

bool is_supported(const BodyState& state) { return state.is_standing() || (state.is_alive() && state.is_afloat()); }

Vec3 last_stand_of(const BodyState& from, const std::vector<BodyState>& states) {
  const auto last = std::find_if(states.rbegin(), states.rend(), is_supported);
  return last == states.rend() ? from.feet : last->feet;
}

}  // namespace

// Outwards along a sunflower's spiral.
std::optional<BodyState> standing_near(CharacterController& controller, const Vec3& point, double range) {
  for (int i = 0; i < places_tried; ++i) {
    const Vec3 place =
        horizontal(point) + heading_of(golden_angle_rad * i) * (range * std::sqrt(1.0 * i / places_tried));
    const std::optional<double> floor = floor_below(controller.world(), place + up(controller.world().bounds().max.y));
    if (!floor) continue;
    if (const std::optional<BodyState> state = controller.settle(place + up(*floor)); state && state->is_standing())
      return state;
  }
  return std::nullopt;
}

Traveller::Traveller(const Body& body, double longest_leg)
    : leg_ticks_(std::max(min_leg_ticks,
                          static_cast<int>(std::min(usual_leg_s, longest_leg / body.speed) * ticks_per_second))),
      leg_length_(leg_ticks_ * tick_s * body.speed) {}

std::vector<BodyState> Traveller::try_leg(CharacterController& controller, BodyState state, double bearing,
                                          bool jumps) const {
  const Body& body = controller.body();
  std::vector<BodyState> states;
  for (int tick = 0; state.is_alive() && tick < leg_ticks_ + longest_fall_ticks; ++tick) {
    if (tick >= leg_ticks_ && is_supported(state)) break;
    const bool swims = body.swim_speed > 0 && controller.medium_at(state.feet) != nullptr;
    const Vec3 velocity = tick < leg_ticks_ ? heading_of(bearing) * body.speed : Vec3{};
    states.push_back(state = controller.step(state, {velocity, jumps && tick == 0, swims}));
  }
  return states;
}

Traveller::Leg Traveller::next_leg(CharacterController& controller, const BodyState& from, double bearing,
                                   const Box& area) {
  Leg best;
  double min_cost = infinity;
  double best_turn = 0;
  for (std::size_t attempt = 0; attempt < 2 * turns_deg.size() && min_cost > 0; ++attempt) {
    const bool jumps = attempt >= turns_deg.size();
    const double turn = side_ * turns_deg.at(attempt % turns_deg.size());
    std::vector<BodyState> states = try_leg(controller, from, bearing + radians(turn), jumps);
    const BodyState& end = states.back();
    if (end.fate == Fate::FellOut && area.contains(end.feet)) best.fell_out_from = last_stand_of(from, states);
    const double pace = end.is_afloat() ? controller.body().swim_speed / controller.body().speed : 1;
    const double progress = horizontal_distance(end.feet, from.feet) / (leg_length_ * pace);
    if (!is_supported(end) || !area.contains(end.feet) || progress == 0) continue;
    const auto visited = visits_.find(square_of(end.feet));
    const double cost = (visited == visits_.end() ? 0 : visited->second) + (progress < min_headway ? 2 - progress : 0);
    if (cost >= min_cost) continue;
    min_cost = cost;
    best_turn = turn;
    best.states = std::move(states);
  }
  if (best_turn != 0) side_ = best_turn > 0 ? 1 : -1;
  if (!best.states.empty()) remember(best.states.back().feet);
  return best;
}

Traveller::Square Traveller::square_of(const Vec3& point) const {
  const double size = min_headway * leg_length_;
  return {std::llround(point.x / size), std::llround(point.z / size)};
}

void Traveller::remember(const Vec3& point) {
  ++visits_[trail_.emplace_back(square_of(point))];
  if (trail_.size() <= legs_remembered) return;
  if (--visits_[trail_.front()] == 0) visits_.erase(trail_.front());
  trail_.pop_front();
}

}  // namespace levelproof
