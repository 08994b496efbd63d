// An upper bound on where a body can be once it has left the ground.
//
// The body cannot outrun its speed, so after a distance d from the anchor cell its feet are no higher than a parabola.
// Every rule here may only raise that bound above the truth, never lower it beneath.
#pragma once

#include <optional>

#include "sim/navigation/space_grid.h"

namespace levelproof {

struct Flight {
  double apex;          // m, height
  float lead;           // m from the anchor to the apex; negative if the apex lies behind it
  float travelled;      // m from the anchor to this span, at least
  float farthest;       // m from the anchor, where it passes the bottom of the world
  float take_off;       // the lowest height of the ground that it left
  int anchor;           // cell
  int turn = -1;        // the cell in which it last turned back towards the anchor
  float turned_at = 0;  // m travelled there
  int span;
  int origin;            // the foothold that it left
  int parent = -1;       // the flight in the span before
  int next = -1;         // in the same span
  bool is_scramble;      // no flight, but a stride over a slanted riser
  bool is_bent = false;  // a ceiling or a turn changed it on the way into this span
  bool is_in_large_cell = false;
  bool is_outdone = false;
};

class FlightRules {
 public:
  FlightRules(const SpaceGrid& grid, const Body& body, double world_bottom);

  [[nodiscard]] Flight launch(int foothold, bool is_sketch = false) const;
  // Nothing if a jump already covers it, or no slanted face is next to the foothold.
  [[nodiscard]] std::optional<Flight> launch_scramble(int foothold) const;
  // The flight as it enters a neighbouring span, if it can.
  [[nodiscard]] std::optional<Flight> advance(const Flight& flight, int span) const;
  // Raises the apex to a multiple of the quantum. Returns false if it is one already.
  bool round_up(Flight& flight, double quantum) const;
  // Whether `a` gets everywhere from their common span that `b` does.
  [[nodiscard]] bool outdoes(const Flight& a, const Flight& b) const {
    const bool is_as_safe =
        a.take_off <= b.take_off + height_tolerance_m || a.take_off - body_.max_drop <= bottom_ + body_.height;
    return outdoes_at(a, a.travelled, b, b.travelled) && is_as_safe && a.is_scramble == b.is_scramble &&
           (!a.is_in_large_cell || a.anchor == b.anchor || outdoes_all_round(a, b));
  }
  [[nodiscard]] bool can_land(const Flight& flight, const Foothold& foothold) const;

  // The highest that the feet can be in the flight's span.
  [[nodiscard]] double top(const Flight& flight) const {
    return std::min(height_at(flight, flight.travelled), grid_.spans()[flight.span].high);
  }
  // The height in its span of the lowest line with this gradient that stays above the rest of the flight.
  [[nodiscard]] double bounding_line(const Flight& flight, double gradient) const {
    const double to_tangent = flight.lead - flight.travelled + gradient / (2 * curvature_);
    if (to_tangent <= 0) return height_at(flight, flight.travelled);
    return flight.apex + gradient * to_tangent - square(gradient) / (4 * curvature_);
  }
  // The height of the feet there if the body flies at full speed.
  [[nodiscard]] double fastest_height(const Flight& flight) const {
    return flight.apex - curvature_ * square(flight.travelled - flight.lead);
  }

 private:
  static constexpr double tie_m = 2e-4;

  [[nodiscard]] double height_at(const Flight& flight, double travelled) const {
    return flight.apex - curvature_ * square(std::max(0.0, travelled - flight.lead));
  }
  [[nodiscard]] float range_of(double depth) const {
    return static_cast<float>(std::sqrt(std::max(0.0, depth) / curvature_));
  }
  [[nodiscard]] double travelled_to(const Flight& flight, const Square& area) const;
  void anchor_at(Flight& flight, double lead) const;
  void duck_under(Flight& flight, double ceiling) const;
  bool slide_down(Flight& flight, const Flight& before) const;
  [[nodiscard]] bool outdoes_all_round(const Flight& a, const Flight& b) const;
  // Two of these parabolas cross at most once, so comparing them here and at the bottom of the world is enough.
  [[nodiscard]] bool outdoes_at(const Flight& a, double a_travelled, const Flight& b, double b_travelled) const {
    if (b_travelled < b.lead) return a.apex >= b.apex - tie_m && a.lead - a_travelled >= b.lead - b_travelled - tie_m;
    return a.farthest - a_travelled >= b.farthest - b_travelled - tie_m &&
           height_at(a, a_travelled) >= height_at(b, b_travelled) - tie_m;
  }

  const SpaceGrid& grid_;
  Body body_;
  double curvature_;  // 1/m
  double pace_;       // m in one tick
  double bottom_;     // the lowest feet that can still touch anything
  double fast_fall_depth_;
  double steepest_gradient_;
};

}  // namespace levelproof
