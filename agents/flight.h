// An upper bound on where a body can be once it has left the ground.
//
// The body cannot outrun its speed, so after a distance d from the anchor cell its feet are no higher than a parabola.
// Every rule here may only raise that bound above the truth, never lower it beneath.
#pragma once

#include <optional>

#include "sim/space_grid.h"

namespace levelproof {

struct Flight {
  double apex;      // m, height
  float lead;       // m from the anchor to the apex; negative if the apex lies behind it
  float travelled;  // m from the anchor to this span, at least
  float farthest;   // m from the anchor, where it passes the bottom of the world
  float take_off;   // the lowest height of the ground that it left
  int anchor;       // cell
  int span;
  int origin;            // the foothold that it left
  int parent = -1;       // the flight in the span before
  int next = -1;         // in the same span
  bool is_scramble;      // no flight, but a stride over a slanted riser
  bool is_bent = false;  // a ceiling or a turn changed it on the way into this span
  bool is_outdone = false;
};

class FlightRules {
 public:
  FlightRules(const SpaceGrid& grid, const Body& body, double world_bottom);

  [[nodiscard]] Flight launch(int foothold) const;
  // Nothing if a jump already covers it, or no slanted face is next to the foothold.
  [[nodiscard]] std::optional<Flight> launch_scramble(int foothold) const;
  // The flight as it enters a neighbouring span, if it can.
  [[nodiscard]] std::optional<Flight> advance(const Flight& flight, int span) const;
  // Whether `a` gets everywhere from their common span that `b` does.
  [[nodiscard]] bool outdoes(const Flight& a, const Flight& b) const;
  [[nodiscard]] bool can_land(const Flight& flight, const Foothold& foothold) const;

  // The highest that the feet can be in the flight's span.
  [[nodiscard]] double top(const Flight& flight) const {
    return std::min(height_at(flight, flight.travelled), grid_.spans()[flight.span].high);
  }
  // The height of the feet there if the body flies at full speed.
  [[nodiscard]] double fastest_height(const Flight& flight) const {
    return flight.apex - curvature_ * square(flight.travelled - flight.lead);
  }

 private:
  [[nodiscard]] double height_at(const Flight& flight, double travelled) const {
    return flight.apex - curvature_ * square(std::max(0.0, travelled - flight.lead));
  }
  [[nodiscard]] float range_of(double depth) const {
    return static_cast<float>(std::sqrt(std::max(0.0, depth) / curvature_));
  }
  void anchor_at(Flight& flight, int cell, double lead) const;
  void duck_under(Flight& flight, double ceiling) const;
  bool slide_down(Flight& flight, const Flight& before) const;
  [[nodiscard]] bool outdoes_at(const Flight& a, double a_travelled, const Flight& b, double b_travelled) const;

  const SpaceGrid& grid_;
  Body body_;
  double curvature_;  // 1/m
  double pace_;       // m in one tick
  double bottom_;     // the lowest feet that can still touch anything
  double fast_fall_depth_;
  double steepest_gradient_;
};

}  // namespace levelproof
