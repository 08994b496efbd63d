#include "agents/flood.h"

#include <utility>

namespace levelproof {
namespace {

// The cost of a way, in metres of flight: each flight, and each metre of height that it lacks for comfort.
constexpr float flight_cost_m = 10;
constexpr double comfortable_margin_m = 0.3;
constexpr double tight_margin_weight = 20;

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
  next_to_leave_ = next_flight_ = 0;
  is_passing_ = false;
}

void Flood::fit_grid() {
  visits_.resize(grid_.footholds().size());
  first_flight_.resize(grid_.spans().size(), -1);
}

Flood::Visit& Flood::visit(int foothold) {
  if (visits_[foothold].status == Status::Unseen) seen_.push_back(foothold);
  return visits_[foothold];
}

void Flood::add_source(int node) {
  const int foothold = ground_.graph().nodes()[node].foothold;
  if (foothold < 0) return;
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

void Flood::pass_stops() {
  is_passing_ = true;
  for (const int foothold : std::exchange(stopped_, {})) {
    if (visits_[foothold].status != Status::Stopped) continue;
    visits_[foothold].status = Status::Passed;
    to_leave_.push_back(foothold);
  }
}

// Steps come before flights, so that what can be walked to is approached on foot.
void Flood::run() {
  fit_grid();
  while (next_to_leave_ < to_leave_.size() || next_flight_ < flights_.size()) {
    ++steps_;
    if (next_to_leave_ < to_leave_.size()) {
      leave(to_leave_[next_to_leave_++]);
      continue;
    }
    const int index = static_cast<int>(next_flight_++);
    const Flight flight = flights_[index];
    if (flight.is_outdone) continue;
    come_down(index);
    grid_.for_each_next_span(flight.span, [&](int span) {
      if (std::optional<Flight> next = rules_.advance(flight, span)) {
        next->parent = index;
        fly(*next);
      }
    });
  }
}

void Flood::leave(int foothold) {
  const Arrival here = visits_[foothold].arrival;
  grid_.for_each_step(foothold, [&](int next) {
    arrive(next, {foothold, -1, here.flights, here.cost + (here.flights > 0 ? 1.0F : 0.01F)});
  });
  fly(rules_.launch(foothold));
  if (const std::optional<Flight> scramble = rules_.launch_scramble(foothold)) fly(*scramble);
}

void Flood::arrive(int foothold, const Arrival& arrival) {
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
  if (!stops && !is_passing_) {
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
void Flood::fly(const Flight& flight) {
  for (int* link = &first_flight_[flight.span]; *link >= 0;) {
    Flight& other = flights_[*link];
    if (rules_.outdoes(other, flight)) return;
    other.is_outdone = rules_.outdoes(flight, other);
    if (other.is_outdone) {
      *link = other.next;
    } else {
      link = &other.next;
    }
  }
  flights_.push_back(flight);
  flights_.back().next = std::exchange(first_flight_[flight.span], static_cast<int>(flights_.size()) - 1);
}

void Flood::come_down(int index) {
  const Flight flight = flights_[index];
  const Span& span = grid_.spans()[flight.span];
  const Arrival take_off = visits_[flight.origin].arrival;
  const double top = rules_.top(flight);
  const auto arrival_for = [&](double needed_height) {
    const double lack = std::max(0.0, comfortable_margin_m - (top - needed_height));
    const double flown =
        distance_between(grid_.cell_of_foothold(flight.origin).square, grid_.cells()[span.cell].square);
    const double cost = (flight.parent < 0 ? 0 : flight_cost_m) + flown + tight_margin_weight * lack;
    return Arrival{-1, index, take_off.flights + 1, take_off.cost + static_cast<float>(cost)};
  };

  for (int foothold = span.first_foothold; foothold >= 0; foothold = grid_.footholds()[foothold].next) {
    const Foothold& ground = grid_.footholds()[foothold];
    if (visits_[foothold].status <= Status::Stopped && rules_.can_land(flight, ground) && grid_.can_hold(foothold)) {
      arrive(foothold, arrival_for(ground.feet_high));
    }
  }
  if (flight.is_scramble && !span.has_steep_floor) return;
  ground_.for_each_touch(flight.span, [&](const Touch& touch) {
    if (top < touch.least_height) return;
    Arrival arrival = arrival_for(touch.least_height);
    arrival.cost += static_cast<float>(
        horizontal_distance(ground_.target(touch.target).aim_from(grid_.cells()[span.cell].square.centre + up(top)),
                            grid_.cells()[span.cell].square.centre));
    approaches_.push_back({ground_.node_of_target(touch.target), -1, arrival});
  });
  if (span.low == -infinity && ground_.void_target() >= 0) {
    const bool is_at_brink = flight.parent < 0 || flights_[flight.parent].parent < 0 ||
                             grid_.spans()[flights_[flight.parent].span].low > -infinity;
    if (is_at_brink) approaches_.push_back({ground_.node_of_target(ground_.void_target()), -1, arrival_for(-infinity)});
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
