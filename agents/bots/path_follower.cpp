#include "agents/bots/path_follower.h"

#include <cassert>

#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr double arrival_m = 1e-3;
// It aims at the furthest of these nodes beyond its present aim that it can walk straight to.
constexpr std::array look_aheads{10, 5, 2, 1};
constexpr double looking_range_in_pitches = 4;
constexpr int careful_nodes = 5;
constexpr int ticks_per_check = 36;
constexpr double min_headway_share = 0.05;
constexpr int hold_ups_when_stuck = 3;
constexpr int max_hold_ups_of_travel = 8;
constexpr double same_place_m = 2;
constexpr int ticks_per_look = 6;
constexpr double max_travel_share = 3;
constexpr double spare_travel_m = 50;

}  // namespace

void PathFollower::head_for(const DistanceField& towards, NavPath path) {
  towards_ = &towards;
  path_ = std::move(path);
  aim_ = careful_until_ = 0;
}

bool PathFollower::is_stuck() const {
  return hold_ups_ >= hold_ups_when_stuck && distance(held_up_at_, state_.feet) < same_place_m;
}

void PathFollower::find_path() {
  assert(towards_ != nullptr);
  head_for(*towards_, towards_->reaches(node_) ? towards_->path_of(node_) : NavPath{{node_}});
}

void PathFollower::look_ahead() {
  const NavGrid& nav_grid = map_.nav_grid();
  if (aim_ < careful_until_ ||
      horizontal_distance(state_.feet, map_.feet(path_[aim_].node)) > looking_range_in_pitches * nav_grid.pitch())
    return;
  int last = aim_;
  while (last < aim_ + look_aheads.front() && last + 1 < std::ssize(path_) && path_[last + 1].link < 0) ++last;
  int tried = aim_;
  for (const int ahead : look_aheads) {
    const int index = std::min(aim_ + ahead, last);
    if (index == std::exchange(tried, index) || index == aim_) continue;
    if (!nav_grid.straight_run(node_, state_.feet, path_[index].node, map_.feet(path_[index].node))) continue;
    aim_ = index;
    return;
  }
}

void PathFollower::reach_aim() {
  if (std::abs(state_.feet.y - map_.feet(path_[aim_].node).y) > controller_.body().height / 2) return find_path();
  node_ = path_[aim_++].node;
  if (!has_arrived() && path_[aim_].link >= 0) link_progress_.emplace();
}

void PathFollower::traverse_link(int& ticks) {
  assert(link_progress_ && path_[aim_].link >= 0);
  const OffMeshLink& link = map_.link(path_[aim_].link);
  if (link.kind == OffMeshLinkKind::Link) {
    state_ = link.landing;
    if (log_ != nullptr) log_->legs.push_back({state_, {}, nullptr, link.ride});
  }
  for (; link.kind != OffMeshLinkKind::Link; --ticks) {
    if (ticks == 0) return;
    const std::optional<Input> input = next_input(link, controller_, state_, *link_progress_);
    if (!input) break;
    state_ = controller_.step(state_, *input);
    if (log_ != nullptr) log_->legs.back().inputs.push_back(*input);
  }
  link_progress_.reset();
  --ticks;
  const bool has_landed = distance(state_.feet, link.landing.feet) < map_.nav_grid().pitch();
  const int node = has_landed ? link.to : node_by(controller_, map_.nav_grid(), state_);
  if (node >= 0) node_ = node;
  if (!has_landed) find_path();
}

// A fast path: on level ground with nothing near, the controller does the same many times more slowly.
bool PathFollower::glide(const Vec3& point, int& ticks) {
  const NavGrid& nav_grid = map_.nav_grid();
  const auto is_in_the_open = [&](int node, const Vec3& feet) {
    return map_.is_level(node) && nav_grid[node].clearance > distance(map_.feet(node), feet);
  };
  if (log_ != nullptr || !state_.is_standing() || !is_in_the_open(node_, state_.feet)) return false;
  const double stride = controller_.body().speed * tick_s;
  const Vec3 offset = horizontal(point - state_.feet);
  const int count = std::min({ticks, static_cast<int>(std::ceil(length(offset) / stride)),
                              static_cast<int>(2 * controller_.body().radius / stride)});
  const Vec3 feet = state_.feet + clamp_length(offset, stride * count);
  const int node = nav_grid.track(node_, feet);
  if (count == 0 || node < 0 || !is_in_the_open(node, feet)) return false;
  state_.feet = feet;
  node_ = node;
  ticks -= count;
  return true;
}

bool PathFollower::walk(const Vec3& point, int& ticks) {
  const auto is_there = [&] { return horizontal_distance(state_.feet, point) < arrival_m && state_.is_standing(); };
  while (ticks > 0 && !is_there() && glide(point, ticks)) {
  }
  if (ticks == 0 || is_there()) return is_there();
  for (; ticks > 0 && !is_there(); --ticks) {
    const Vec3 velocity = clamp_length(horizontal(point - state_.feet) * ticks_per_second, controller_.body().speed);
    const Vec3 before = state_.feet;
    state_ = step_avoiding_drops(controller_, state_, velocity, false);
    if (log_ != nullptr) log_->legs.back().inputs.push_back({state_.feet == before ? Vec3{} : velocity});
  }
  if (const int node = map_.nav_grid().track(node_, state_.feet); node >= 0) node_ = node;
  return is_there();
}

void PathFollower::check_headway(int ticks) {
  if ((ticks_since_mark_ += ticks) < ticks_per_check || link_progress_) return;
  const double free_run = controller_.body().speed * std::exchange(ticks_since_mark_, 0) * tick_s;
  if (distance(std::exchange(mark_, state_.feet), state_.feet) >= min_headway_share * free_run) return;
  hold_ups_ = distance(std::exchange(held_up_at_, state_.feet), state_.feet) < same_place_m ? hold_ups_ + 1 : 1;
  if (const int node = node_by(controller_, map_.nav_grid(), state_); node >= 0) node_ = node;
  find_path();
  careful_until_ = careful_nodes * hold_ups_;
}

void PathFollower::advance(int ticks) {
  if (path_.empty()) find_path();
  if (has_arrived()) return;
  check_headway(ticks);
  // Reaching a node takes no ticks, so the iterations are limited too.
  for (int round = 2 * ticks; round > 0 && ticks > 0 && !has_arrived() && state_.is_alive(); --round) {
    if (link_progress_) {
      traverse_link(ticks);
      continue;
    }
    look_ahead();
    if (walk(map_.feet(path_[aim_].node), ticks)) reach_aim();
  }
}

bool PathFollower::step_to(const Vec3& point, int ticks) {
  path_.clear();
  mark_ = {infinity, 0, 0};
  return walk(point, ticks);
}

std::optional<Route> PathFollower::travel(const TacticalMap& map, const SpawnPose& spawn_pose,
                                          const DistanceField& towards) {
  if (!towards.reaches(spawn_pose.node)) return std::nullopt;
  Route route{{{spawn_pose.state, {}}}};
  PathFollower follower(map, spawn_pose);
  follower.log_ = &route;
  follower.head_for(towards);
  const double max_m = max_travel_share * towards.cost(spawn_pose.node) + spare_travel_m;
  const double look_m = map.nav_grid().body().speed * ticks_per_look * tick_s;
  for (int look = 0; look * look_m < max_m && !follower.has_arrived(); ++look) {
    if (follower.hold_ups_ > max_hold_ups_of_travel) break;
    follower.advance(ticks_per_look);
  }
  if (!follower.has_arrived() || !towards.reaches(follower.node_)) return std::nullopt;
  const bool repeats =
      distance(replay(follower.controller_, route.legs.back()).back().feet, follower.state_.feet) < arrival_m;
  return repeats ? std::optional(route) : std::nullopt;
}

}  // namespace levelproof
