#include "agents/reach/flood.h"
#include "core/large_vectors.h"

#include <utility>

namespace levelproof {
namespace {

// The cost of a way, in metres of flight: each flight, and each metre of height that it lacks for comfort.
constexpr float flight_cost_m = 10;
constexpr double comfortable_margin_m = 0.3;
constexpr double tight_margin_weight = 20;
constexpr int rivals_per_step = 4;
constexpr int spans_per_step = 4;
constexpr int crowd = 10;
constexpr double crowd_quantum_m = 0.03;
// Lures cost a pass over the whole grid, which a few flights are not worth.
constexpr std::size_t spans_per_put_off_flight = 40;
constexpr std::size_t spans_per_lured_flight = 30;
// They count a little distance that the ends of a flight may not have.
constexpr double lure_slack_in_cells = 1.5 * lure_gradient;

}  // namespace

Flood::Flood(const Ground& ground)
    : ground_(ground), grid_(ground.grid()), rules_(grid_, ground.body(), ground.world().bounds().min.y) {}

void Flood::reset() {
  for (const int foothold : seen_) visits_[foothold] = {};
  for (const Flight& flight : flights_) first_flight_[flight.span] = -1;
  seen_.clear();
  stopped_.clear();
  to_leave_.clear();
  flights_.clear();
  approaches_.clear();
  put_off_.clear();
  lures_.clear();
  cones_.reset();
  sought_.assign(ground_.target_count(), false);
  next_to_leave_ = next_flight_ = 0;
  is_passing_ = is_sketching_ = false;
}

void Flood::fit_grid() {
  grow_to(visits_, grid_.footholds().size());
  grow_to(first_flight_, grid_.spans().size(), -1);
}

Flood::Visit& Flood::visit(int foothold) {
  if (visits_[foothold].status == Status::Unseen) seen_.push_back(foothold);
  return visits_[foothold];
}

void Flood::seek(int target_node) { sought_[ground_.graph().nodes()[target_node].target] = true; }

void Flood::add_source(int node) {
  const int foothold = ground_.graph().nodes()[node].foothold;
  if (foothold < 0) {
    sought_[ground_.graph().nodes()[node].target] = false;
    return;
  }
  fit_grid();
  Visit& source = visit(foothold);
  if (source.status == Status::Source) return;
  if (source.status != Status::Passed) to_leave_.push_back(foothold);
  source = {{}, node, Status::Source};
  // A foothold can carry poses that the body cannot walk between.
  if (const int other = ground_.node_on(foothold); ground_.graph().place_of(other) != ground_.graph().place_of(node)) {
    approaches_.push_back({other, foothold, {.from = foothold}});
  }
}

void Flood::pass_from(int node, const Approach& by) {
  const int foothold = ground_.graph().nodes()[node].foothold;
  if (foothold >= 0 && !has_reached(foothold)) arrive(foothold, by.arrival);
}

void Flood::pass_throw(std::span<const int> footholds, std::span<const int> targets, const Arrival& by) {
  for (const int foothold : footholds) {
    if (!has_reached(foothold)) arrive(foothold, by);
  }
  for (const int node : targets) {
    if (is_sought(ground_.graph().nodes()[node].target)) approaches_.push_back({node, -1, by});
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

void Flood::run(std::int64_t most_steps) { spread(true, most_steps); }

void Flood::find_bounds_on_flights() {
  lures_end_ = -infinity;
  for (const auto& [parent, span] : put_off_)
    lures_end_ = std::max(lures_end_, rules_.bounding_line(flights_[parent], lure_gradient));
  const std::vector<Prize> found = prizes();
  lures_ = find_lures(grid_, found, lures_end_ + lure_slack_in_cells * grid_.base_size());
  steps_ += std::ssize(lures_) / spans_per_step;

  cones_.reset();
  std::vector<int> lured;
  for (const auto& [parent, span] : put_off_) {
    if (is_lured(flights_[parent])) lured.push_back(span);
  }
  if (lured.size() * spans_per_lured_flight <= grid_.spans().size()) return;
  cones_.emplace(grid_, ground_.body(), found, std::move(lured));
  steps_ += std::ssize(lures_) / spans_per_step;
}

bool Flood::run_put_off(bool may_find_lures) {
  if (put_off_.empty() || is_exhausted()) return false;
  if (may_find_lures && put_off_.size() * spans_per_put_off_flight > grid_.spans().size()) find_bounds_on_flights();
  for (const auto& [parent, span] : std::exchange(put_off_, {})) {
    std::optional<Flight> next = rules_.advance(flights_[parent], span);
    if (!next || flights_[parent].is_outdone || !is_lured(*next)) continue;
    next->parent = parent;
    fly(*next);
  }
  spread(false, unlimited);
  return true;
}

// Steps come before flights, so that what can be walked to is approached on foot.
void Flood::spread(bool puts_off, std::int64_t most_steps) {
  fit_grid();
  const std::size_t old_seen = seen_.size();
  // Water or a pad can end the longest fall well.
  const bool follows_fatal = is_sought(ground_.void_target()) || !ground_.world().zones().empty();

  const std::int64_t least_end = steps_ + std::ssize(grid_.spans()) / 2;
  for (; is_under_way() && most_steps > 0; --most_steps) {
    // New ground changes what the other flights could add, so they are put off again, once this pass has paid its way.
    puts_off = puts_off || (steps_ > least_end && seen_.size() > old_seen);
    ++steps_;
    if (next_to_leave_ < to_leave_.size()) {
      leave(to_leave_[next_to_leave_++]);
      continue;
    }
    const int index = static_cast<int>(next_flight_++);
    const Flight flight = flights_[index];
    if (flight.is_outdone) continue;
    const bool has_landed = come_down(index);
    grid_.for_each_next_span(flight.span, [&](int span) {
      std::optional<Flight> next = rules_.advance(flight, span);
      if (!next || !is_lured(*next) || (is_fatal(*next) && !follows_fatal)) return;
      next->parent = index;
      if (!puts_off || (!has_landed && !is_unpromising(*next))) {
        fly(*next);
      } else if (!is_outdone(*next)) {
        put_off_.emplace_back(index, span);
      }
    });
  }
}

// It can still leave the world, but nothing else.
bool Flood::is_fatal(const Flight& flight) const {
  return rules_.top(flight) + ground_.body().radius < flight.take_off - ground_.body().max_drop;
}

bool Flood::is_unpromising(const Flight& flight) const {
  if (flight.is_scramble) return false;
  if (is_fatal(flight)) return true;
  for (int foothold = grid_.spans()[flight.span].first_foothold; foothold >= 0;
       foothold = grid_.footholds()[foothold].next) {
    if (visits_[foothold].status >= Status::Passed) return true;
  }
  return false;
}

bool Flood::is_lured(const Flight& flight) const {
  if (lures_.empty() || flight.is_scramble) return true;
  const double line = rules_.bounding_line(flight, lure_gradient);
  return (line > lures_end_ || line + lure_slack_in_cells * grid_.base_size() >= lures_[flight.span]) &&
         (!cones_ || cones_->may_lead_to_a_prize(rules_, flight));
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

// Whatever a flight could add: ground that the flood will not walk to anyway, and the targets that it seeks.
std::vector<Prize> Flood::prizes() const {
  std::vector<Prize> found;
  const std::vector<bool> is_behind_stop = behind_stops();
  const double bottom = ground_.world().bounds().min.y - ground_.body().height;
  for (int span = 0; span < std::ssize(grid_.spans()); ++span) {
    if (!grid_.cell_of_span(span).is_leaf()) continue;
    double height = is_sought(ground_.void_target()) && grid_.spans()[span].low == -infinity ? bottom : infinity;
    for (int foothold = grid_.spans()[span].first_foothold; foothold >= 0;
         foothold = grid_.footholds()[foothold].next) {
      const Foothold& ground = grid_.footholds()[foothold];
      const double landing = ground.may_catch ? ground.feet_low : ground.landing;
      if (visits_[foothold].status == Status::Unseen && !is_behind_stop[foothold] && landing < height &&
          grid_.can_hold(foothold))
        height = landing;
    }
    ground_.for_each_touch(span, [&](const Touch& touch) {
      if (is_sought(touch.target)) height = std::min(height, touch.heights.low);
    });
    if (height < infinity) found.push_back({span, height});
  }
  return found;
}

bool Flood::is_outdone(const Flight& flight) const {
  for (int other = first_flight_[flight.span]; other >= 0; other = flights_[other].next) {
    if (rules_.outdoes(flights_[other], flight)) return true;
  }
  return false;
}

void Flood::leave(int foothold) {
  const Arrival here = visits_[foothold].arrival;
  grid_.for_each_step(foothold, [&](int next) {
    arrive(next, {foothold, -1, here.flights, here.cost + (here.flights > 0 ? 1.0F : 0.01F)});
  });
  fly(rules_.launch(foothold, is_sketching_ && visits_[foothold].status != Status::Source));
  if (const std::optional<Flight> scramble = rules_.launch_scramble(foothold)) fly(*scramble);
}

void Flood::arrive(int foothold, Arrival arrival) {
  const Status status = visits_[foothold].status;
  const int node = ground_.node_on(foothold);
  const bool is_better = status == Status::Stopped && node >= 0 && arrival.cost < visits_[foothold].arrival.cost;
  if (status != Status::Unseen && !is_better) return;
  visit(foothold).arrival = arrival;
  visits_[foothold].status = Status::Stopped;
  if (node >= 0) approaches_.push_back({node, foothold, arrival});
  if (is_better) return;

  // The fringe of another place belongs to that place: going on along it would only make long, doubtful ways.
  bool stops = node >= 0;
  if (!stops && !is_passing_ && !grid_.footholds()[foothold].is_afloat) {
    grid_.for_each_step(foothold, [&](int next) {
      if (ground_.node_on(next) < 0 || visits_[next].status == Status::Source) return;
      stops = true;
      arrive(next, {foothold, -1, arrival.flights, arrival.cost + 1});
    });
  }
  if (stops && !is_passing_) {
    stopped_.push_back(foothold);
  } else {
    visits_[foothold].status = Status::Passed;
    to_leave_.push_back(foothold);
  }
}

// Keeps, for each span, only the flights that no other outdoes.
void Flood::fly(Flight flight) {
  int rivals = 0;
  for (int* link = &first_flight_[flight.span]; *link >= 0; ++rivals) {
    Flight& other = flights_[*link];
    if (rules_.outdoes(other, flight)) return;
    other.is_outdone = rules_.outdoes(flight, other);
    if (other.is_outdone) {
      *link = other.next;
    } else {
      link = &other.next;
    }
  }
  steps_ += rivals / rivals_per_step;
  // In a crowd, a flight is rounded up, so that it takes the place of those that are nearly the same.
  if (rivals >= crowd && !flight.is_in_large_cell &&
      rules_.round_up(flight, crowd_quantum_m * (1 << std::min(rivals / crowd - 1, 4)))) {
    return fly(flight);
  }
  make_room(flights_, flights_.size() + 1);
  flights_.push_back(flight);
  flights_.back().next = std::exchange(first_flight_[flight.span], static_cast<int>(flights_.size()) - 1);
}

Arrival Flood::arrival_by(int index, double needed_height) const {
  const Flight& flight = flights_[index];
  const Arrival& take_off = visits_[flight.origin].arrival;
  const double lack = std::max(0.0, comfortable_margin_m - (rules_.top(flight) - needed_height));
  const double flown =
      distance_between(grid_.cell_of_foothold(flight.origin).square, grid_.cell_of_span(flight.span).square);
  const double cost = (flight.parent < 0 ? 0 : flight_cost_m) + flown + tight_margin_weight * lack;
  return {-1, index, take_off.flights + 1, take_off.cost + static_cast<float>(cost)};
}

// Returns whether it can land at a stop.
bool Flood::come_down(int index) {
  const Flight flight = flights_[index];
  const Span& span = grid_.spans()[flight.span];
  const double top = rules_.top(flight);
  bool has_landed = false;
  for (int foothold = span.first_foothold; foothold >= 0; foothold = grid_.footholds()[foothold].next) {
    const Foothold& ground = grid_.footholds()[foothold];
    if (visits_[foothold].status <= Status::Stopped && rules_.can_land(flight, ground) && grid_.can_hold(foothold)) {
      arrive(foothold, arrival_by(index, std::max(ground.feet_high, ground.ground_low)));
      has_landed = has_landed || (ground_.node_on(foothold) >= 0 && top >= ground.feet_high);
    }
  }
  if (!flight.is_scramble || span.has_steep_floor) touch_targets(index);
  return has_landed;
}

void Flood::touch_targets(int index) {
  const Flight& flight = flights_[index];
  const Span& span = grid_.spans()[flight.span];
  const double top = rules_.top(flight);

  ground_.for_each_touch(flight.span, [&](const Touch& touch) {
    const bool is_caught = touch.target < ground_.launcher_count();
    const double lowest_alive = is_caught ? -infinity : flight.take_off - ground_.body().max_drop - height_tolerance_m;
    if (!is_sought(touch.target) || std::min(top, touch.heights.high) < std::max(touch.heights.low, lowest_alive))
      return;
    Arrival arrival = arrival_by(index, touch.heights.low);
    arrival.cost += static_cast<float>(
        horizontal_distance(ground_.target(touch.target).aim_from(grid_.cells()[span.cell].square.centre + up(top)),
                            grid_.cells()[span.cell].square.centre));
    approaches_.push_back({ground_.node_of_target(touch.target), -1, arrival});
  });
  if (span.low == -infinity && is_sought(ground_.void_target())) {
    const bool is_at_brink = flight.parent < 0 || flights_[flight.parent].parent < 0 ||
                             grid_.spans()[flights_[flight.parent].span].low > -infinity;
    if (is_at_brink)
      approaches_.push_back({ground_.node_of_target(ground_.void_target()), -1, arrival_by(index, -infinity)});
  }
}

Way Flood::way_of(const Approach& approach) const {
  Way way{-1, {}};
  const auto add_foothold = [&](int foothold) {
    way.points.push_back({grid_.footholds()[foothold].span, foothold, grid_.footholds()[foothold].feet_high, false});
  };
  if (approach.foothold >= 0) add_foothold(approach.foothold);
  for (Arrival arrival = approach.arrival; way.start_node < 0;) {
    for (int index = arrival.flight; index >= 0; index = flights_[index].parent) {
      const Flight& flight = flights_[index];
      const Span& span = grid_.spans()[flight.span];
      way.points.push_back(
          {flight.span, -1, std::clamp(rules_.fastest_height(flight), span.low, span.high), flight.is_bent});
    }
    const int from = arrival.flight >= 0 ? flights_[arrival.flight].origin : arrival.from;
    add_foothold(from);
    way.start_node = visits_[from].source_node;
    arrival = visits_[from].arrival;
  }
  std::ranges::reverse(way.points);
  return way;
}

}  // namespace levelproof
