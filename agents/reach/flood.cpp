#include "agents/reach/flood.h"

#include <cassert>

namespace levelproof {
namespace {

// The cost of a path, in metres of arc: each arc, and each metre of height that it lacks for comfort.
constexpr float arc_cost_m = 10;
constexpr double comfortable_margin_m = 0.3;
constexpr double tight_margin_weight = 20;
constexpr int rivals_per_step = 4;
constexpr int spans_per_step = 4;
// The memory of a larger flood is given back.
constexpr std::size_t max_arcs_kept = 1'500'000;
constexpr double rebound_distance_weight = 0.1;
constexpr float scout_gain_m = 0.05F;
constexpr double first_horizon_in_radii = 8;
constexpr double horizon_growth = 1.4;
constexpr int crowd = 10;
constexpr double crowd_quantum_m = 0.03;
// Height bounds cost a pass over the whole grid, which a few arcs are not worth.
constexpr std::size_t spans_per_put_off_arc = 40;
constexpr std::size_t spans_per_bounded_arc = 30;
// They count a little distance that the ends of an arc may not have.
constexpr double height_bound_slack_in_cells = 1.5 * height_bound_gradient;

}  // namespace

Flood::Flood(const ReachModel& model)
    : model_(model),
      grid_(model.grid()),
      moves_(moves_of(model.body(), model.world())),
      has_hurts_(!model.world().zones().hurts().empty()) {
  const auto rebounds = [](const MoveType& move) { return move.add_rebounds != nullptr; };
  const auto add_stage = [&](const Body& body, bool has_rebounds) {
    stages_.push_back({{grid_, body, model.world().bounds().min.y}, has_rebounds});
  };
  Body plain = model.body();
  Body without_walls = plain;
  for (const MoveType& move : moves_) {
    if (!move.is_extra()) continue;
    move.remove(plain);
    if (rebounds(move)) move.remove(without_walls);
  }
  const bool has_rebounds = std::ranges::any_of(moves_, rebounds);
  if (plain != model.body()) add_stage(plain, false);
  if (without_walls != plain) add_stage(without_walls, false);
  if (has_rebounds) add_stage(model.body(), true);
  add_stage(model.body(), has_rebounds);
  reset();
}

void Flood::reset(std::optional<int> scout) {
  const Stage& stage = stages_[scout.value_or(scouts())];
  rules_ = &stage.rules;
  has_rebounds_ = stage.has_rebounds;
  is_scouting_ = scout.has_value();
  for (const int foothold : seen_) visits_[foothold] = {};
  for (const JumpArc& arc : arcs_) first_arc_[arc.span] = -1;
  seen_.clear();
  stopped_.clear();
  to_leave_.clear();
  if (arcs_.size() > max_arcs_kept) arcs_ = {};
  arcs_.clear();
  off_walls_ = {};
  approaches_.clear();
  put_off_.clear();
  horizon_ = infinity;
  beyond_horizon_.clear();
  height_bounds_.clear();
  cones_.reset();
  sought_.assign(model_.target_count(), false);
  next_to_leave_ = next_arc_ = 0;
  is_passing_ = is_sketching_ = false;
}

bool Flood::look_further() {
  if (beyond_horizon_.empty() || is_exhausted()) return false;
  horizon_ = std::max(horizon_ * horizon_growth, beyond_horizon_.begin()->first);
  while (!beyond_horizon_.empty() && beyond_horizon_.begin()->first <= horizon_) {
    const auto [parent, span] = beyond_horizon_.extract(beyond_horizon_.begin()).mapped();
    resume(parent, span);
  }
  return true;
}

void Flood::resume(int parent, int span) {
  std::optional<JumpArc> next = rules_->advance(arcs_[parent], span);
  if (!next || arcs_[parent].is_dominated || !is_within_bounds(*next)) return;
  next->parent = parent;
  fly(*next);
}

void Flood::fit_grid() {
  visits_.grow_to(grid_.footholds().size());
  first_arc_.grow_to(grid_.spans().size(), -1);
}

Flood::Visit& Flood::visit(int foothold) {
  if (visits_[foothold].status == Status::Unseen) seen_.push_back(foothold);
  return visits_[foothold];
}

void Flood::seek(int target_node) {
  assert(std::ssize(sought_) == model_.target_count());  // reset() must follow a new target
  assert(model_.graph().nodes()[target_node].target >= 0);
  sought_[model_.graph().nodes()[target_node].target] = true;
}

void Flood::add_source(int node) {
  const int foothold = model_.graph().nodes()[node].foothold;
  if (foothold < 0) {
    sought_[model_.graph().nodes()[node].target] = false;
    return;
  }
  fit_grid();
  Visit& source = visit(foothold);
  if (source.status == Status::Source) return;
  if (source.status != Status::Passed) to_leave_.push_back(foothold);
  source = {{}, node, Status::Source};
  if (is_scouting_) horizon_ = first_horizon_in_radii * model_.body().radius;
  // A foothold can carry poses that the body cannot walk between.
  if (const int other = model_.node_on(foothold);
      model_.graph().component_of(other) != model_.graph().component_of(node)) {
    approaches_.push_back({other, foothold, {.from = foothold}});
  }
}

void Flood::pass_from(int node, const Approach& by) {
  const int foothold = model_.graph().nodes()[node].foothold;
  if (foothold >= 0 && !has_reached(foothold)) arrive(foothold, by.arrival);
}

void Flood::pass_ride(std::span<const int> footholds, std::span<const int> targets, const Arrival& by) {
  for (const int foothold : footholds) {
    if (!has_reached(foothold)) arrive(foothold, by);
  }
  for (const int node : targets) {
    if (is_sought(model_.graph().nodes()[node].target)) approaches_.push_back({node, -1, by});
  }
}

void Flood::pass_stops(bool is_sketch) {
  is_sketching_ = is_sketch;
  is_passing_ = true;
  for (const int foothold : std::exchange(stopped_, {})) {
    if (visits_[foothold].status != Status::Stopped) continue;
    visits_[foothold].status = Status::Passed;
    to_leave_.push_back(foothold);
  }
}

void Flood::run(std::int64_t max_steps) { spread(true, max_steps); }

void Flood::find_bounds_on_arcs() {
  height_bounds_end_ = -infinity;
  for (const auto& [parent, span] : put_off_)
    height_bounds_end_ = std::max(height_bounds_end_, rules_->bounding_line(arcs_[parent], height_bound_gradient));
  // A glide stays under no line that is so steep.
  if (height_bounds_end_ == infinity) return;
  const std::vector<UnreachedTarget> found = unreached_targets();
  height_bounds_ =
      find_height_bounds(grid_, found, height_bounds_end_ + height_bound_slack_in_cells * grid_.base_size());
  steps_ += std::ssize(height_bounds_) / spans_per_step;

  cones_.reset();
  std::vector<int> promising;
  for (const auto& [parent, span] : put_off_) {
    if (is_within_bounds(arcs_[parent])) promising.push_back(span);
  }
  if (promising.size() * spans_per_bounded_arc <= grid_.spans().size()) return;
  cones_.emplace(grid_, model_.body(), found, std::move(promising));
  steps_ += std::ssize(height_bounds_) / spans_per_step;
}

bool Flood::run_put_off(bool may_find_height_bounds) {
  if (put_off_.empty() || is_exhausted()) return false;
  // A fatal drop can end on any ground, so no bound holds while death is sought. Nor does one for an arc that can
  // rise again at any wall.
  if (may_find_height_bounds && !has_rebounds_ && !is_sought(model_.death_target()) &&
      put_off_.size() * spans_per_put_off_arc > grid_.spans().size())
    find_bounds_on_arcs();
  for (const auto& [parent, span] : std::exchange(put_off_, {})) resume(parent, span);
  spread(false, unlimited);
  return true;
}

// Steps come before arcs, so that what can be walked to is approached on foot.
void Flood::spread(bool puts_off, std::int64_t max_steps) {
  fit_grid();
  const std::size_t old_seen = seen_.size();
  const bool follows_fatal = is_sought(model_.void_target()) || is_sought(model_.death_target()) ||
                             std::ranges::any_of(moves_, &MoveType::may_end_fall);

  const std::int64_t min_end = steps_ + std::ssize(grid_.spans()) / 2;
  for (; is_under_way() && max_steps > 0; --max_steps) {
    // New ground changes what the other arcs could add, so they are put off again, once this pass has paid its way.
    puts_off = puts_off || (steps_ > min_end && seen_.size() > old_seen);
    ++steps_;
    model_.world().stop_flag().poll();
    if (next_to_leave_ < to_leave_.size()) {
      leave(to_leave_[next_to_leave_++]);
      continue;
    }
    const int index = next_arc();
    if (index < 0 || arcs_[index].is_dominated) continue;
    const JumpArc arc = arcs_[index];
    const bool has_landed = come_down(index);
    if (has_rebounds_) rebound(index);
    grid_.for_each_next_span(arc.span, [&](int span) {
      std::optional<JumpArc> next = rules_->advance(arc, span);
      if (!next || !is_within_bounds(*next) || (is_fatal(*next) && !follows_fatal)) return;
      next->parent = index;
      if (puts_off && (has_landed || is_unpromising(*next))) {
        if (!is_dominated(*next)) put_off_.emplace_back(index, span);
      } else if (is_scouting_ && distance_flown(*next) > horizon_) {
        beyond_horizon_.emplace(distance_flown(*next), std::pair(index, span));
      } else {
        fly(*next);
      }
    });
  }
}

// -1 if it has only put one off.
int Flood::next_arc() {
  if (next_arc_ == arcs_.size()) {
    const int index = -off_walls_.top().second;
    off_walls_.pop();
    return index;
  }
  const int index = static_cast<int>(next_arc_++);
  const JumpArc& arc = arcs_[index];
  if (arc.wall == 0) return index;
  if (!arc.is_dominated)
    off_walls_.emplace(static_cast<float>(arc.apex - rebound_distance_weight * arc.travelled), -index);
  --steps_;
  return -1;
}

// It can still leave the world, but nothing else.
bool Flood::is_fatal(const JumpArc& arc) const {
  const double regained = model_.body().radius + rules_->envelope().reserve.rise + model_.body().mantle_height;
  return rules_->top(arc) + regained < arc.take_off - rules_->max_drop();
}

bool Flood::is_unpromising(const JumpArc& arc) const {
  if (arc.is_scramble) return false;
  if (is_fatal(arc)) return true;
  for (int foothold = grid_.spans()[arc.span].first_foothold; foothold >= 0;
       foothold = grid_.footholds()[foothold].next) {
    if (visits_[foothold].status >= Status::Passed && launches_from(foothold)) return true;
  }
  return false;
}

bool Flood::is_within_bounds(const JumpArc& arc) const {
  if (height_bounds_.empty() || arc.is_scramble) return true;
  const double line = rules_->bounding_line(arc, height_bound_gradient);
  return (line > height_bounds_end_ ||
          line + height_bound_slack_in_cells * grid_.base_size() >= height_bounds_[arc.span]) &&
         (!cones_ || cones_->may_reach_a_target(*rules_, arc));
}

// The footholds that steps lead to from where the flood has stopped.
std::vector<bool> Flood::behind_stops() const {
  std::vector<bool> is_behind(visits_.size());
  std::vector<int> pending = stopped_;
  while (!pending.empty()) {
    const int foothold = pending.back();
    pending.pop_back();
    if (visits_[foothold].status > Status::Stopped) continue;
    grid_.for_each_step(foothold, [&](int next) {
      if (visits_[next].status == Status::Unseen && !is_behind[next]) pending.push_back(next);
      is_behind[next] = true;
    });
  }
  return is_behind;
}

// Whatever an arc could add: ground that the flood will not walk to anyway, and the targets that it seeks.
std::vector<UnreachedTarget> Flood::unreached_targets() const {
  std::vector<UnreachedTarget> found;
  const std::vector<bool> is_behind_stop = behind_stops();
  const double bottom = model_.world().bounds().min.y - model_.body().height;
  for (int span = 0; span < std::ssize(grid_.spans()); ++span) {
    if (!grid_.cell_of_span(span).is_leaf()) continue;
    double height = is_sought(model_.void_target()) && grid_.spans()[span].low == -infinity ? bottom : infinity;
    for (int foothold = grid_.spans()[span].first_foothold; foothold >= 0;
         foothold = grid_.footholds()[foothold].next) {
      const Foothold& ground = grid_.footholds()[foothold];
      const double landing = ground.may_catch || rules_->envelope().ledge_reach > 0 ? ground.feet_low : ground.landing;
      if (visits_[foothold].status == Status::Unseen && !is_behind_stop[foothold] && landing < height &&
          grid_.can_hold(foothold))
        height = landing;
    }
    model_.for_each_rough_touch(span, [&](const Touch& touch) {
      if (is_sought(touch.target)) height = std::min(height, touch.heights.low);
    });
    if (height < infinity) found.push_back({span, height});
  }
  return found;
}

bool Flood::is_dominated(const JumpArc& arc) const {
  for (int other = first_arc_[arc.span]; other >= 0; other = arcs_[other].next) {
    if (rules_->dominates(arcs_[other], arc)) return true;
  }
  return false;
}

// A scout does not jump from where the body has rolled over an edge.
bool Flood::launches_from(int foothold) const {
  if (!is_scouting_) return true;
  const Foothold& ground = grid_.footholds()[foothold];
  if (ground.stance < 0) return ground.is_afloat;
  const Stance& stance = grid_.stances()[ground.stance];
  return stance.contact.y <= stance.feet + height_tolerance_m || stance.gradient > 0;
}

void Flood::leave(int foothold) {
  const Arrival here = visits_[foothold].arrival;
  grid_.for_each_step(foothold, [&](int next) {
    arrive(next, {foothold, -1, here.arcs, here.cost + (here.arcs > 0 ? 1.0F : 0.01F)});
  });
  if (!launches_from(foothold)) return;
  fly(rules_->launch(foothold, is_sketching_ && visits_[foothold].status != Status::Source));
  if (const std::optional<JumpArc> scramble = rules_->launch_scramble(foothold)) fly(*scramble);
}

void Flood::arrive(int foothold, Arrival arrival) {
  const Status status = visits_[foothold].status;
  const int node = model_.node_on(foothold);
  const bool is_better = status == Status::Stopped && node >= 0 && arrival.cost < visits_[foothold].arrival.cost;
  if (status != Status::Unseen && !is_better) return;
  visit(foothold).arrival = arrival;
  visits_[foothold].status = Status::Stopped;
  if (node >= 0) approaches_.push_back({node, foothold, arrival});
  if (is_better) return;

  // The fringe of another component belongs to it: going on along the fringe would only make long, doubtful paths.
  bool stops = node >= 0;
  if (!stops && !is_passing_ && !grid_.footholds()[foothold].is_afloat) {
    grid_.for_each_step(foothold, [&](int next) {
      if (model_.node_on(next) < 0 || visits_[next].status == Status::Source) return;
      stops = true;
      arrive(next, {foothold, -1, arrival.arcs, arrival.cost + 1});
    });
  }
  if (stops && !is_passing_) {
    stopped_.push_back(foothold);
  } else {
    visits_[foothold].status = Status::Passed;
    to_leave_.push_back(foothold);
  }
}

// Whether it goes well beyond each arc of its kind that has come to its span.
bool Flood::outdoes_scouts(const JumpArc& arc) const {
  for (int at = first_arc_[arc.span]; at >= 0; at = arcs_[at].next) {
    const JumpArc& other = arcs_[at];
    const bool is_alike = other.is_scramble == arc.is_scramble && (other.wall == arc.wall || arc.wall == 0);
    if (is_alike && other.farthest - other.travelled > arc.farthest - arc.travelled - scout_gain_m) return false;
  }
  return true;
}

// Keeps, for each span, only the arcs that no other dominates.
void Flood::fly(JumpArc arc) {
  if (is_scouting_ && first_arc_[arc.span] >= 0 && !outdoes_scouts(arc)) return;
  int rivals = 0;
  for (int* link = &first_arc_[arc.span]; *link >= 0; ++rivals) {
    JumpArc& other = arcs_[*link];
    if (rules_->dominates(other, arc)) return;
    other.is_dominated = rules_->dominates(arc, other);
    if (other.is_dominated) {
      *link = other.next;
    } else {
      link = &other.next;
    }
  }
  steps_ += rivals / rivals_per_step;
  // In a crowd, an arc is rounded up, so that it takes the place of those that are nearly the same.
  if (rivals >= crowd && !arc.is_in_large_cell &&
      rules_->round_up(arc, crowd_quantum_m * (1 << std::min(rivals / crowd - 1, 4)))) {
    return fly(arc);
  }
  arcs_.push_back(arc);
  arcs_.back().next = std::exchange(first_arc_[arc.span], static_cast<int>(arcs_.size()) - 1);
}

void Flood::rebound(int index) {
  const int cell = grid_.spans()[arcs_[index].span].cell;
  const auto [walls, is_new] = rebounds_.try_emplace(cell);
  for (const MoveType& move : moves_) {
    if (is_new && move.add_rebounds != nullptr) move.add_rebounds(model_, grid_.cells()[cell].square, walls->second);
  }
  if (walls->second.empty()) return;
  const JumpArc& arc = arcs_[index];
  // A slide sets the arc down anew, away from its wall.
  const Rebound* from = nullptr;
  if (const auto start = rebounds_.find(arc.anchor); arc.wall != 0 && arc.lead > 0 && start != rebounds_.end()) {
    if (std::ranges::count(start->second, arc.wall, JumpArcRules::sector_of) == 1)
      from = &*std::ranges::find(start->second, arc.wall, JumpArcRules::sector_of);
  }
  rebounding_.clear();
  for (const Rebound& wall : walls->second) rules_->rebound(arc, from, wall, rebounding_);
  for (JumpArc& next : rebounding_) {
    next.parent = index;
    fly(next);
  }
}

Arrival Flood::arrival_by(int index, double needed_height) const {
  const JumpArc& arc = arcs_[index];
  const Arrival& take_off = visits_[arc.origin].arrival;
  const double lack = std::max(0.0, comfortable_margin_m - (rules_->top(arc) - needed_height));
  const double flown = distance_flown(arc);
  const double cost =
      (arc.parent < 0 ? 0 : arc_cost_m) + (arc.wall != 0 ? arc_cost_m : 0) + flown + tight_margin_weight * lack;
  return {-1, index, take_off.arcs + 1, take_off.cost + static_cast<float>(cost)};
}

// Returns whether it can land at a stop.
bool Flood::come_down(int index) {
  const JumpArc arc = arcs_[index];
  const Span& span = grid_.spans()[arc.span];
  const double top = rules_->top(arc);
  bool has_landed = false;
  for (int foothold = span.first_foothold; foothold >= 0; foothold = grid_.footholds()[foothold].next) {
    const Foothold& ground = grid_.footholds()[foothold];
    if (visits_[foothold].status <= Status::Stopped && rules_->can_land(arc, ground) && grid_.can_hold(foothold)) {
      arrive(foothold, arrival_by(index, std::max(ground.feet_high, ground.ground_low)));
      has_landed = has_landed || (model_.node_on(foothold) >= 0 && top >= ground.feet_high);
    }
  }
  if (!arc.is_scramble || span.has_steep_floor) touch_targets(index);
  return has_landed;
}

void Flood::touch_targets(int index) {
  const JumpArc& arc = arcs_[index];
  const Span& span = grid_.spans()[arc.span];
  const double top = rules_->top(arc);

  const auto is_wanted = [&](int target) { return is_sought(target); };
  model_.for_each_touch(arc.span, is_wanted, [&](const Touch& touch) {
    const bool is_caught = model_.target(touch.target).ends_any_fall();
    const double lowest_alive = is_caught ? -infinity : arc.take_off - rules_->max_drop() - height_tolerance_m;
    if (std::min(top, touch.heights.high) < std::max(touch.heights.low, lowest_alive)) return;
    Arrival arrival = arrival_by(index, touch.heights.low);
    arrival.cost += static_cast<float>(
        horizontal_distance(model_.target(touch.target).aim_from(grid_.cells()[span.cell].square.centre + up(top)),
                            grid_.cells()[span.cell].square.centre));
    approaches_.push_back({model_.node_of_target(touch.target), -1, arrival});
  });
  if (span.low == -infinity && is_sought(model_.void_target())) {
    const bool is_at_brink =
        arc.parent < 0 || arcs_[arc.parent].parent < 0 || grid_.spans()[arcs_[arc.parent].span].low > -infinity;
    if (is_at_brink)
      approaches_.push_back({model_.node_of_target(model_.void_target()), -1, arrival_by(index, -infinity)});
  }
  if (is_sought(model_.death_target()) && may_fall_to_death(arc, arc.span) &&
      (arc.parent < 0 || arcs_[arc.parent].parent < 0 || !may_fall_to_death(arc, arcs_[arc.parent].span)))
    approaches_.push_back({model_.node_of_target(model_.death_target()), -1, arrival_by(index, -infinity)});
}

// Whether the span has no floor, or one that hurts, or one too far below the arc's take-off with nothing to break the
// fall.
bool Flood::may_fall_to_death(const JumpArc& arc, int span) const {
  const double floor = grid_.spans()[span].low;
  if (floor == -infinity) return true;
  const Vec3 feet = grid_.cell_of_span(span).square.centre + up(floor);
  if (has_hurts_ && model_.world().zones().damage_at(model_.body(), feet) > 0) return true;
  // It may have climbed the walls first.
  const double start = arc.wall != 0 ? arc.apex : grid_.footholds()[arc.origin].ground_high;
  if (start - floor <= model_.body().max_drop) return false;
  return std::ranges::none_of(
      moves_, [&](const MoveType& move) { return move.breaks_fall != nullptr && move.breaks_fall(model_, feet); });
}

bool Flood::is_jump_from_source(const Approach& approach) const {
  Arrival arrival = approach.arrival;
  while (arrival.arc < 0 && model_.node_on(arrival.from) < 0) arrival = visits_[arrival.from].arrival;
  return arrival.arc >= 0 && visits_[arcs_[arrival.arc].origin].status == Status::Source;
}

Path Flood::path_of(const Approach& approach) const {
  Path path{-1, {}};
  const auto add_foothold = [&](int foothold) {
    path.points.push_back({grid_.footholds()[foothold].span, foothold, grid_.footholds()[foothold].feet_high, false});
  };
  if (approach.foothold >= 0) add_foothold(approach.foothold);
  for (Arrival arrival = approach.arrival; path.start_node < 0;) {
    if (arrival.arc >= 0) path.rebounds.clear();
    for (int index = arrival.arc; index >= 0; index = arcs_[index].parent) {
      const JumpArc& arc = arcs_[index];
      const Span& span = grid_.spans()[arc.span];
      if (arc.is_rebound)
        path.rebounds.insert(path.rebounds.begin(),
                             *std::ranges::find(rebounds_.at(span.cell), arc.wall, JumpArcRules::sector_of));
      path.points.push_back({arc.span, -1, std::clamp(rules_->fastest_height(arc), span.low, span.high), arc.is_bent});
    }
    const int from = arrival.arc >= 0 ? arcs_[arrival.arc].origin : arrival.from;
    add_foothold(from);
    path.start_node = visits_[from].source_node;
    arrival = visits_[from].arrival;
  }
  std::ranges::reverse(path.points);
  return path;
}

}  // namespace levelproof
