#include "agents/moves/jump_arc.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double height_quantum_in_cells = 0.5;
constexpr double take_off_quantum_in_cells = 2;
constexpr double sketch_quantum_in_cells = 4;

}  // namespace

JumpArcRules::JumpArcRules(const SpaceGrid& grid, const Body& body, double world_bottom)
    : grid_(grid),
      body_(body),
      envelope_(envelope_of(body)),
      from_medium_(envelope_of(body, {TakeOff::From::Medium})),
      bottom_(world_bottom - body.height - body.reach),
      steepest_gradient_(std::tan(radians(body.max_slope))),
      fast_fall_depth_(envelope_.sink_over(envelope_.run_to_gradient(steepest_gradient_))) {
  assert(from_medium_.curvature == envelope_.curvature);
}

JumpArc JumpArcRules::launch(int foothold, bool is_sketch) const {
  const Foothold& ground = grid_.footholds()[foothold];
  JumpArc arc{};
  // On uneven ground the heights are rounded to the safe side, so that neighbouring take-offs dominate each other.
  const bool is_even = ground.is_afloat || ground.feet_high - ground.feet_low < 2 * height_tolerance_m ||
                       ground.ground_high - ground.ground_low < height_tolerance_m;
  const double size = grid_.cell_of_span(ground.span).square.size;
  const double quantum = is_even ? tie_m : (is_sketch ? sketch_quantum_in_cells : height_quantum_in_cells) * size;
  const double take_off_quantum =
      is_even ? tie_m : (is_sketch ? sketch_quantum_in_cells : take_off_quantum_in_cells) * size;
  const Envelope& envelope = ground.is_afloat ? from_medium_ : envelope_;
  arc.apex = std::ceil(ground.feet_high / quantum) * quantum + envelope.rise;
  arc.take_off = static_cast<float>(std::floor(ground.ground_low / take_off_quantum) * take_off_quantum);
  arc.span = ground.span;
  arc.is_in_large_cell = size > grid_.base_size();
  arc.origin = foothold;
  anchor_at(arc, envelope.lead);
  return arc;
}

std::optional<JumpArc> JumpArcRules::launch_scramble(int foothold) const {
  if (envelope_.rise >= body_.step + body_.radius) return std::nullopt;
  const Foothold& ground = grid_.footholds()[foothold];
  const double top = ground.ground_high + body_.step + height_tolerance_m;
  bool may_stride = false;
  grid_.for_each_next_span(ground.span, [&](int span) {
    const bool may_pass_over = grid_.cell_of_span(span).square.size < envelope_.pace;
    may_stride =
        may_stride || ((grid_.spans()[span].has_steep_floor || may_pass_over) && grid_.spans()[span].low <= top);
  });
  if (!may_stride) return std::nullopt;
  JumpArc arc = launch(foothold);
  arc.is_scramble = true;
  arc.apex = top;
  anchor_at(arc, stride_of(body_) + envelope_.pace);
  return arc;
}

bool JumpArcRules::round_up(JumpArc& arc, double quantum) const {
  const double apex = std::ceil((arc.apex - envelope_.rise - tie_m) / quantum) * quantum + envelope_.rise;
  if (apex <= arc.apex + tie_m) return false;
  arc.apex = apex;
  arc.farthest = arc.lead + range_of(apex - bottom_);
  return true;
}

double JumpArcRules::travelled_to(const JumpArc& arc, const Square& area) const {
  const double straight = distance_between(grid_.cells()[arc.anchor].square, area);
  if (arc.turn < 0) return straight;
  return std::max(straight, arc.turned_at + distance_between(grid_.cells()[arc.turn].square, area));
}

// Starts the envelope anew in the arc's own cell.
void JumpArcRules::anchor_at(JumpArc& arc, double lead) const {
  arc.anchor = grid_.spans()[arc.span].cell;
  arc.turn = -1;
  arc.travelled = 0;
  arc.lead = static_cast<float>(lead);
  arc.farthest = arc.lead + range_of(arc.apex - bottom_);
}

std::optional<JumpArc> JumpArcRules::advance(const JumpArc& arc, int span) const {
  const Span& ahead = grid_.spans()[span];
  const Span& behind = grid_.spans()[arc.span];
  // The ground that a step in the air ends on may lie a few spans into the ledge.
  const double lowest = ahead.low - (arc.is_scramble ? 0 : envelope_.ledge_reach);
  if (lowest > arc.apex) return std::nullopt;
  JumpArc next = arc;
  next.span = span;
  next.is_in_large_cell = grid_.cells()[ahead.cell].square.size > grid_.base_size();
  next.is_bent = false;
  next.travelled = static_cast<float>(travelled_to(arc, grid_.cells()[ahead.cell].square));
  if (arc.is_scramble) {
    const bool is_held = arc.parent < 0 || behind.has_steep_floor || next.travelled <= envelope_.pace;
    return is_held && next.travelled <= next.lead ? std::optional(next) : std::nullopt;
  }
  // When the arc turns back, the distance that it has covered stays spent.
  if (next.travelled < arc.travelled) {
    next.turn = behind.cell;
    next.turned_at = next.travelled = arc.travelled;
    next.is_bent = true;
  }
  if (next.travelled > next.farthest) return std::nullopt;
  if (height_at(next, next.travelled) < lowest && !slide_down(next, arc)) return std::nullopt;
  if (std::isfinite(ahead.high)) duck_under(next, ahead.high);
  return next;
}

void JumpArcRules::duck_under(JumpArc& arc, double ceiling) const {
  const Foothold& origin = grid_.footholds()[arc.origin];
  if (arc.travelled < arc.lead && arc.lead > envelope_.pace + tie_m) {
    // Still rising. If even the lowest, fastest jump is above the ceiling here, a ceiling has ended the rise.
    const double rise = std::min(envelope_.rise, origin.is_afloat ? from_medium_.rise : infinity);
    if (origin.feet_low + rise - envelope_.sink_over(arc.lead - arc.travelled) <= ceiling + height_tolerance_m) return;
    const Cell& cell = grid_.cell_of_span(arc.span);
    const double quantum = cell.is_plain ? tie_m : height_quantum_in_cells * cell.square.size;
    const double top = std::min(arc.apex, std::ceil(ceiling / quantum) * quantum);
    arc.apex = std::max<double>(top, origin.feet_low);
    anchor_at(arc, arc.apex > top ? -range_of(arc.apex - top) : envelope_.pace);
    arc.is_bent = true;
  } else if (height_at(arc, arc.travelled) >
             ceiling +
                 height_quantum_in_cells * std::min(grid_.base_size(), grid_.cell_of_span(arc.span).square.size)) {
    // It must first have fallen to the ceiling's height, and falls slowest there if it never jumped.
    const bool never_jumped = ceiling < origin.feet_low && origin.feet_low < arc.apex;
    if (never_jumped) arc.apex = origin.feet_low;
    const double leeway =
        2 * (grid_.cell_of_span(arc.span).square.half_diagonal() + grid_.cells()[arc.anchor].square.half_diagonal());
    const auto lead = static_cast<float>(arc.travelled + leeway - range_of(arc.apex - ceiling));
    arc.lead = never_jumped ? lead : std::min(lead, arc.lead);
    arc.farthest = arc.lead + range_of(arc.apex - bottom_);
    arc.is_bent = true;
  }
}

// A steep face pushes a fast-falling body aside faster than it could fly.
bool JumpArcRules::slide_down(JumpArc& arc, const JumpArc& before) const {
  const Span& ahead = grid_.spans()[arc.span];
  const Span& behind = grid_.spans()[before.span];
  const double min_fall = grid_.cells()[ahead.cell].square.size * steepest_gradient_ / 2;
  if (!behind.has_steep_floor || ahead.low > behind.low - min_fall || arc.apex - ahead.low < fast_fall_depth_)
    return false;
  anchor_at(arc, -range_of(arc.apex - ahead.low - height_tolerance_m));
  return true;
}

// In a large cell it matters on which side they leave.
bool JumpArcRules::dominates_at_corners(const JumpArc& a, const JumpArc& b) const {
  const Square& area = grid_.cell_of_span(a.span).square;
  return std::ranges::all_of(area.corner_offsets(), [&](const Vec3& offset) {
    const Square corner{area.centre + offset, 0};
    return dominates_at(a, travelled_to(a, corner), b, travelled_to(b, corner));
  });
}

bool JumpArcRules::can_land(const JumpArc& arc, const Foothold& foothold) const {
  if (arc.is_scramble) {
    return !foothold.is_wedge && foothold.ground_low <= arc.apex &&
           foothold.ground_high >= arc.take_off - body_.step - height_tolerance_m;
  }
  const bool is_caught = foothold.may_catch && foothold.ground_low <= grid_.footholds()[arc.origin].ground_high +
                                                                          body_.step + height_tolerance_m;
  return (top(arc) + tie_m >= (is_caught ? foothold.feet_low : foothold.landing) ||
          envelope_.reaches_ledge(top(arc), foothold)) &&
         (foothold.is_afloat || arc.take_off - foothold.ground_high <= body_.max_drop + height_tolerance_m);
}

}  // namespace levelproof
