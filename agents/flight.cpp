#include "agents/flight.h"

namespace levelproof {
namespace {

constexpr double tie_m = 2e-4;

}  // namespace

FlightRules::FlightRules(const SpaceGrid& grid, const Body& body, double world_bottom)
    : grid_(grid),
      body_(body),
      curvature_(body.gravity / (2 * square(body.speed))),
      pace_(body.speed * tick_s),
      bottom_(world_bottom - body.height - body.reach),
      fast_fall_depth_(square(body.speed * std::tan(radians(body.max_slope))) / (2 * body.gravity)),
      steepest_gradient_(std::tan(radians(body.max_slope))) {}

Flight FlightRules::launch(int foothold) const {
  const Foothold& ground = grid_.footholds()[foothold];
  Flight flight{};
  flight.apex = ground.feet_high + body_.jump_height;
  flight.take_off = ground.ground_low;
  flight.span = ground.span;
  flight.origin = foothold;
  // A body that walks off an edge goes one tick further before it starts to fall.
  anchor_at(flight, grid_.spans()[ground.span].cell, std::max<double>(range_of(body_.jump_height), pace_));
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
  anchor_at(flight, flight.anchor, stride_of(body_) + pace_);
  return flight;
}

void FlightRules::anchor_at(Flight& flight, int cell, double lead) const {
  flight.anchor = cell;
  flight.lead = static_cast<float>(lead);
  flight.farthest = flight.lead + range_of(flight.apex - bottom_);
  flight.travelled =
      static_cast<float>(distance_between(grid_.cells()[cell].square, grid_.cell_of_span(flight.span).square));
}

std::optional<Flight> FlightRules::advance(const Flight& flight, int span) const {
  const Span& ahead = grid_.spans()[span];
  const Span& behind = grid_.spans()[flight.span];
  if (ahead.low > flight.apex) return std::nullopt;
  Flight next = flight;
  next.span = span;
  next.is_bent = false;
  next.travelled =
      static_cast<float>(distance_between(grid_.cells()[flight.anchor].square, grid_.cells()[ahead.cell].square));
  if (flight.is_scramble) {
    const bool on_riser = flight.parent < 0 || behind.has_steep_floor;
    return on_riser && next.travelled <= next.lead ? std::optional(next) : std::nullopt;
  }
  // On turning back, the way already flown stays spent.
  if (next.travelled < flight.travelled) {
    anchor_at(next, behind.cell, flight.lead - flight.travelled);
    next.is_bent = true;
  }
  if (next.travelled > next.farthest) return std::nullopt;
  if (height_at(next, next.travelled) < ahead.low && !slide_down(next, flight)) return std::nullopt;
  if (std::isfinite(ahead.high)) duck_under(next, ahead.high);
  return next;
}

void FlightRules::duck_under(Flight& flight, double ceiling) const {
  const Foothold& origin = grid_.footholds()[flight.origin];
  const int cell = grid_.spans()[flight.span].cell;
  if (flight.travelled < flight.lead && flight.lead > pace_ + tie_m) {
    // Still rising. If even the lowest, fastest jump is above the ceiling here, a ceiling has ended the rise.
    if (fastest_height(flight) - (origin.feet_high - origin.feet_low) <= ceiling + height_tolerance_m) return;
    flight.apex = std::max<double>(ceiling, origin.feet_low);
    anchor_at(flight, cell, flight.apex > ceiling ? -range_of(flight.apex - ceiling) : pace_);
    flight.is_bent = true;
  } else if (height_at(flight, flight.travelled) > ceiling + height_tolerance_m) {
    // It must first have fallen to the ceiling's height, and falls slowest there if it never jumped.
    if (ceiling < origin.feet_low) flight.apex = std::min<double>(flight.apex, origin.feet_low);
    const double leeway =
        2 * (grid_.cells()[cell].square.half_diagonal() + grid_.cells()[flight.anchor].square.half_diagonal());
    const double lead = flight.travelled + leeway - range_of(flight.apex - ceiling);
    const bool kept_apex = flight.farthest - flight.lead <= range_of(flight.apex - bottom_) + tie_m;
    anchor_at(flight, flight.anchor, kept_apex ? std::min<double>(lead, flight.lead) : lead);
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
  anchor_at(flight, ahead.cell, -range_of(flight.apex - ahead.low - height_tolerance_m));
  return true;
}

bool FlightRules::outdoes(const Flight& a, const Flight& b) const {
  const bool is_as_safe =
      a.take_off <= b.take_off + height_tolerance_m || a.take_off - body_.max_drop <= bottom_ + body_.height;
  if (a.is_scramble != b.is_scramble || !is_as_safe || !outdoes_at(a, a.travelled, b, b.travelled)) return false;
  const Square& area = grid_.cell_of_span(a.span).square;
  if (area.size <= grid_.base_size() || a.anchor == b.anchor) return true;
  // In a large cell it matters on which side they leave.
  const double half = area.size / 2;
  return std::ranges::all_of(
      std::array<Vec3, 4>{{{-half, 0, -half}, {half, 0, half}, {-half, 0, half}, {half, 0, -half}}},
      [&](const Vec3& offset) {
        const Square corner{area.centre + offset, 0};
        return outdoes_at(a, distance_between(grid_.cells()[a.anchor].square, corner), b,
                          distance_between(grid_.cells()[b.anchor].square, corner));
      });
}

// Two of these parabolas cross at most once, so comparing them here and at the bottom of the world is enough.
bool FlightRules::outdoes_at(const Flight& a, double a_travelled, const Flight& b, double b_travelled) const {
  if (b_travelled < b.lead) return a.apex >= b.apex - tie_m && a.lead - a_travelled >= b.lead - b_travelled - tie_m;
  return a.farthest - a_travelled >= b.farthest - b_travelled - tie_m &&
         height_at(a, a_travelled) >= height_at(b, b_travelled) - tie_m;
}

bool FlightRules::can_land(const Flight& flight, const Foothold& foothold) const {
  if (flight.is_scramble) {
    return !foothold.is_wedge && foothold.ground_low <= flight.apex &&
           foothold.ground_high >= flight.take_off - body_.step - height_tolerance_m;
  }
  return top(flight) + tie_m >= foothold.landing &&
         flight.take_off - foothold.ground_high <= body_.max_drop + height_tolerance_m;
}

}  // namespace levelproof
