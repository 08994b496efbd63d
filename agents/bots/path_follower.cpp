#include "agents/bots/path_follower.h"

#include <utility>

#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-3;
// It aims at the furthest of these stations beyond its aim that it can go straight to.
constexpr std::array look_aheads{10, 5, 2, 1};
constexpr double looking_range_in_pitches = 4;
constexpr int careful_stations = 5;
constexpr int ticks_per_check = 36;
constexpr double least_headway_share = 0.05;
constexpr int hold_ups_when_stuck = 3;
constexpr int most_hold_ups_of_travel = 8;
constexpr double same_place_m = 2;
constexpr int ticks_per_look = 6;
constexpr double most_travel_share = 3;
constexpr double spare_travel_m = 50;

}  // namespace

void Strider::head_for(const ArenaField& towards, Itinerary way) {
  towards_ = &towards;
  way_ = std::move(way);
  aim_ = careful_until_ = 0;
}

bool Strider::is_stuck() const {
  return hold_ups_ >= hold_ups_when_stuck && distance(held_up_at_, state_.feet) < same_place_m;
}

void Strider::find_way() {
  head_for(*towards_, towards_->reaches(spot_) ? towards_->way_of(spot_) : Itinerary{{spot_}});
}

void Strider::look_ahead() {
  const Chart& chart = arena_.chart();
  if (aim_ < careful_until_ ||
      horizontal_distance(state_.feet, arena_.feet(way_[aim_].spot)) > looking_range_in_pitches * chart.pitch())
    return;
  int last = aim_;
  while (last < aim_ + look_aheads.front() && last + 1 < std::ssize(way_) && way_[last + 1].leap < 0) ++last;
  int tried = aim_;
  for (const int ahead : look_aheads) {
    const int index = std::min(aim_ + ahead, last);
    if (index == std::exchange(tried, index) || index == aim_) continue;
    if (!chart.beeline(spot_, state_.feet, way_[index].spot, arena_.feet(way_[index].spot))) continue;
    aim_ = index;
    return;
  }
}

void Strider::reach_aim() {
  if (std::abs(state_.feet.y - arena_.feet(way_[aim_].spot).y) > walker_.body().height / 2) return find_way();
  spot_ = way_[aim_++].spot;
  if (!has_arrived() && way_[aim_].leap >= 0) leaping_.emplace();
}

void Strider::leap_on(int& ticks) {
  const Leap& leap = arena_.leap(way_[aim_].leap);
  if (leap.kind == LeapKind::Link) {
    state_ = leap.landing;
    if (log_ != nullptr) log_->legs.push_back({state_, {}});
  }
  for (; leap.kind != LeapKind::Link; --ticks) {
    if (ticks == 0) return;
    const std::optional<Input> input = next_input(leap, walker_, state_, *leaping_);
    if (!input) break;
    state_ = walker_.step(state_, *input);
    if (log_ != nullptr) log_->legs.back().inputs.push_back(*input);
  }
  leaping_.reset();
  --ticks;
  const bool has_landed = distance(state_.feet, leap.landing.feet) < arena_.chart().pitch();
  const int spot = has_landed ? leap.to : spot_by(walker_, arena_.chart(), state_);
  if (spot >= 0) spot_ = spot;
  if (!has_landed) find_way();
}

// On level ground with nothing near, the walker does just this, many times more slowly.
bool Strider::glide(const Vec3& point, int& ticks) {
  const Chart& chart = arena_.chart();
  const auto is_in_the_open = [&](int spot, const Vec3& feet) {
    return arena_.is_level(spot) && chart[spot].clearance > distance(arena_.feet(spot), feet);
  };
  if (log_ != nullptr || !state_.is_standing() || !is_in_the_open(spot_, state_.feet)) return false;
  const double stride = walker_.body().speed * tick_s;
  const Vec3 way = horizontal(point - state_.feet);
  const int count = std::min(
      {ticks, static_cast<int>(std::ceil(length(way) / stride)), static_cast<int>(2 * walker_.body().radius / stride)});
  const Vec3 feet = state_.feet + clamp_length(way, stride * count);
  const int spot = chart.track(spot_, feet);
  if (count == 0 || spot < 0 || !is_in_the_open(spot, feet)) return false;
  state_.feet = feet;
  spot_ = spot;
  ticks -= count;
  return true;
}

bool Strider::walk(const Vec3& point, int& ticks) {
  const auto is_there = [&] { return horizontal_distance(state_.feet, point) < arrival_m && state_.is_standing(); };
  while (ticks > 0 && !is_there() && glide(point, ticks)) {
  }
  if (ticks == 0 || is_there()) return is_there();
  for (; ticks > 0 && !is_there(); --ticks) {
    const Vec3 velocity = clamp_length(horizontal(point - state_.feet) * ticks_per_second, walker_.body().speed);
    const Vec3 before = state_.feet;
    state_ = step_with_care(walker_, state_, velocity, false);
    if (log_ != nullptr) log_->legs.back().inputs.push_back({state_.feet == before ? Vec3{} : velocity});
  }
  if (const int spot = arena_.chart().track(spot_, state_.feet); spot >= 0) spot_ = spot;
  return is_there();
}

void Strider::mind_headway(int ticks) {
  if ((ticks_since_mark_ += ticks) < ticks_per_check || leaping_) return;
  const double free_run = walker_.body().speed * std::exchange(ticks_since_mark_, 0) * tick_s;
  if (distance(std::exchange(mark_, state_.feet), state_.feet) >= least_headway_share * free_run) return;
  hold_ups_ = distance(std::exchange(held_up_at_, state_.feet), state_.feet) < same_place_m ? hold_ups_ + 1 : 1;
  if (const int spot = spot_by(walker_, arena_.chart(), state_); spot >= 0) spot_ = spot;
  find_way();
  careful_until_ = careful_stations * hold_ups_;
}

void Strider::advance(int ticks) {
  if (way_.empty()) find_way();
  if (has_arrived()) return;
  mind_headway(ticks);
  // Reaching a station takes no time, so the rounds are counted too.
  for (int round = 2 * ticks; round > 0 && ticks > 0 && !has_arrived() && state_.is_alive(); --round) {
    if (leaping_) {
      leap_on(ticks);
      continue;
    }
    look_ahead();
    if (walk(arena_.feet(way_[aim_].spot), ticks)) reach_aim();
  }
}

bool Strider::step_to(const Vec3& point, int ticks) {
  way_.clear();
  mark_ = {infinity, 0, 0};
  return walk(point, ticks);
}

std::optional<Route> Strider::travel(const Arena& arena, const Post& post, const ArenaField& towards) {
  if (!towards.reaches(post.spot)) return std::nullopt;
  Route route{{{post.state, {}}}};
  Strider strider(arena, post);
  strider.log_ = &route;
  strider.head_for(towards);
  const double most_m = most_travel_share * towards.cost(post.spot) + spare_travel_m;
  const double look_m = arena.chart().body().speed * ticks_per_look * tick_s;
  for (int look = 0; look * look_m < most_m && !strider.has_arrived(); ++look) {
    if (strider.hold_ups_ > most_hold_ups_of_travel) break;
    strider.advance(ticks_per_look);
  }
  if (!strider.has_arrived() || !towards.reaches(strider.spot_)) return std::nullopt;
  const bool repeats =
      distance(replay(strider.walker_, route.legs.back()).back().feet, strider.state_.feet) < arrival_m;
  return repeats ? std::optional(route) : std::nullopt;
}

}  // namespace levelproof
