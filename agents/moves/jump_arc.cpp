#include "agents/moves/jump_arc.h"

namespace levelproof {
namespace {

constexpr double height_quantum_in_cells = 0.5;
constexpr double take_off_quantum_in_cells = 2;
constexpr double sketch_quantum_in_cells = 4;

}  // namespace

FlightRules::FlightRules(const SpaceGrid& grid, const Body& body, double world_bottom)
    : grid_(grid),
      body_(body),
      curvature_(body.gravity / (2 * square(body.speed))),
      pace_(body.speed * tick_s),
      bottom_(world_bottom - body.height - body.reach),
      fast_fall_depth_(square(body.speed * std::tan(radians(body.max_slope))) / (2 * body.gravity)),
      steepest_gradient_(std::tan(radians(body.max_slope))) {}

Flight FlightRules::launch(int foothold, bool is_sketch) const {
  const Foothold& ground = grid_.footholds()[foothold];
  Flight flight{};
  // On uneven ground the heights are rounded to the safe side, so that neighbouring take-offs outdo each other.
  const bool is_even = ground.is_afloat || ground.feet_high - ground.feet_low < 2 * height_tolerance_m ||
                       ground.ground_high - ground.ground_low < height_tolerance_m;
  const double size = grid_.cell_of_span(ground.span).square.size;
  const double quantum = is_even ? tie_m : (is_sketch ? sketch_quantum_in_cells : height_quantum_in_cells) * size;
  const double take_off_quantum =
      is_even ? tie_m : (is_sketch ? sketch_quantum_in_cells : take_off_quantum_in_cells) * size;
  const double rise = ground.is_afloat ? leap_height(body_) : body_.jump_height;
  flight.apex = std::ceil(ground.feet_high / quantum) * quantum + rise;
  flight.take_off = static_cast<float>(std::floor(ground.ground_low / take_off_quantum) * take_off_quantum);
  flight.span = ground.span;
  flight.is_in_large_cell = size > grid_.base_size();
  flight.origin = foothold;
  // A body that walks off an edge goes one tick further before it starts to fall.
  anchor_at(flight, std::max<double>(range_of(rise), pace_));
  return flight;
}

std::optional<Flight> FlightRules::launch_scramble(int foothold) const {
  if (body_.jump_height >= body_.step + body_.radius) return std::nullopt;
  const Foothold& ground = grid_.footholds()[foothold];
  const double top = ground.ground_high + body_.step + height_tolerance_m;
  bool has_riser = false;
  grid_.for_each_next_span(ground.span, [&](int span) {
    has_riser = has_riser || (grid_.spans()[span].has_steep_floor && grid_.spans()[span].low <= top);
  });
  if (!has_riser) return std::nullopt;
  Flight flight = launch(foothold);
  flight.is_scramble = true;
  flight.apex = top;
  anchor_at(flight, stride_of(body_) + pace_);
  return flight;
}

bool FlightRules::round_up(Flight& flight, double quantum) const {
  const double apex = std::ceil((flight.apex - body_.jump_height - tie_m) / quantum) * quantum + body_.jump_height;
  if (apex <= flight.apex + tie_m) return false;
  flight.apex = apex;
  flight.farthest = flight.lead + range_of(apex - bottom_);
  return true;
}

double FlightRules::travelled_to(const Flight& flight, const Square& area) const {
  const double straight = distance_between(grid_.cells()[flight.anchor].square, area);
  if (flight.turn < 0) return straight;
  return std::max(straight, flight.turned_at + distance_between(grid_.cells()[flight.turn].square, area));
}

// Starts the parabola anew in the flight's own cell.
void FlightRules::anchor_at(Flight& flight, double lead) const {
  flight.anchor = grid_.spans()[flight.span].cell;
  flight.turn = -1;
  flight.travelled = 0;
  flight.lead = static_cast<float>(lead);
  flight.farthest = flight.lead + range_of(flight.apex - bottom_);
}

std::optional<Flight> FlightRules::advance(const Flight& flight, int span) const {
  const Span& ahead = grid_.spans()[span];
  const Span& behind = grid_.spans()[flight.span];
  if (ahead.low > flight.apex) return std::nullopt;
  Flight next = flight;
  next.span = span;
  next.is_in_large_cell = grid_.cells()[ahead.cell].square.size > grid_.base_size();
  next.is_bent = false;
  next.travelled = static_cast<float>(travelled_to(flight, grid_.cells()[ahead.cell].square));
  if (flight.is_scramble) {
    const bool on_riser = flight.parent < 0 || behind.has_steep_floor;
    return on_riser && next.travelled <= next.lead ? std::optional(next) : std::nullopt;
  }
  // On turning back, the way already flown stays spent.
  if (next.travelled < flight.travelled) {
    next.turn = behind.cell;
    next.turned_at = next.travelled = flight.travelled;
    next.is_bent = true;
  }
  if (next.travelled > next.farthest) return std::nullopt;
  if (height_at(next, next.travelled) < ahead.low && !slide_down(next, flight)) return std::nullopt;
  if (std::isfinite(ahead.high)) duck_under(next, ahead.high);
  return next;
}

void FlightRules::duck_under(Flight& flight, double ceiling) const {
  const Foothold& origin = grid_.footholds()[flight.origin];
  if (flight.travelled < flight.lead && flight.lead > pace_ + tie_m) {
    // Still rising. If even the lowest, fastest jump is above the ceiling here, a ceiling has ended the rise.
    if (origin.feet_low + body_.jump_height - curvature_ * square(flight.lead - flight.travelled) <=
        ceiling + height_tolerance_m)
      return;
    const Cell& cell = grid_.cell_of_span(flight.span);
    const double quantum = cell.is_plain ? tie_m : height_quantum_in_cells * cell.square.size;
    const double top = std::min(flight.apex, std::ceil(ceiling / quantum) * quantum);
    flight.apex = std::max<double>(top, origin.feet_low);
    anchor_at(flight, flight.apex > top ? -range_of(flight.apex - top) : pace_);
    flight.is_bent = true;
  } else if (height_at(flight, flight.travelled) >
             ceiling +
                 height_quantum_in_cells * std::min(grid_.base_size(), grid_.cell_of_span(flight.span).square.size)) {
    // It must first have fallen to the ceiling's height, and falls slowest there if it never jumped.
    const bool never_jumped = ceiling < origin.feet_low && origin.feet_low < flight.apex;
    if (never_jumped) flight.apex = origin.feet_low;
    const double leeway = 2 * (grid_.cell_of_span(flight.span).square.half_diagonal() +
                               grid_.cells()[flight.anchor].square.half_diagonal());
    const auto lead = static_cast<float>(flight.travelled + leeway - range_of(flight.apex - ceiling));
    flight.lead = never_jumped ? lead : std::min(lead, flight.lead);
    flight.farthest = flight.lead + range_of(flight.apex - bottom_);
    flight.is_bent = true;
  }
}

// A steep face pushes a fast-falling body aside faster than it could fly.
bool FlightRules::slide_down(Flight& flight, const Flight& before) const {
  const Span& ahead = grid_.spans()[flight.span];
  const Span& behind = grid_.spans()[before.span];
  const double least_fall = grid_.cells()[ahead.cell].square.size * steepest_gradient_ / 2;
  if (!behind.has_steep_floor || ahead.low > behind.low - least_fall || flight.apex - ahead.low < fast_fall_depth_) {
    return false;
  }
  anchor_at(flight, -range_of(flight.apex - ahead.low - height_tolerance_m));
  return true;
}

// In a large cell it matters on which side they leave.
bool FlightRules::outdoes_all_round(const Flight& a, const Flight& b) const {
  const Square& area = grid_.cell_of_span(a.span).square;
  const double half = area.size / 2;
  return std::ranges::all_of(
      std::array<Vec3, 4>{{{-half, 0, -half}, {half, 0, half}, {-half, 0, half}, {half, 0, -half}}},
      [&](const Vec3& offset) {
        const Square corner{area.centre + offset, 0};
        return outdoes_at(a, travelled_to(a, corner), b, travelled_to(b, corner));
      });
}

bool FlightRules::can_land(const Flight& flight, const Foothold& foothold) const {
  if (flight.is_scramble) {
    return !foothold.is_wedge && foothold.ground_low <= flight.apex &&
           foothold.ground_high >= flight.take_off - body_.step - height_tolerance_m;
  }
  const bool is_caught = foothold.may_catch && foothold.ground_low <= grid_.footholds()[flight.origin].ground_high +
                                                                          body_.step + height_tolerance_m;
  return top(flight) + tie_m >= (is_caught ? foothold.feet_low : foothold.landing) &&
         (foothold.is_afloat || flight.take_off - foothold.ground_high <= body_.max_drop + height_tolerance_m);
}

}  // namespace levelproof
