// The envelope bounds a body in the air: it gives the greatest height of the feet at each distance from the take-off.
// Every move widens it by what it allows (move_type.h), and all bounds of the reach solver take their shape from it.
#pragma once

#include <cstdint>

#include "sim/navigation/column.h"

namespace levelproof {

struct TakeOff {
  enum class From : std::uint8_t { Ground, Medium, Launcher };  // a medium is water or a ladder
  From from = From::Ground;
  Vec3 velocity{};  // m/s that the body is given
};

// It is level at `rise` as far as `lead`, and then sinks ever more steeply. Heights count from the take-off.
struct Envelope {
  double rise = 0;         // m
  double lead = 0;         // m
  double curvature = 0;    // 1/m, of the descent
  double pace = 0;         // m that the body covers in a tick
  double ledge_reach = 0;  // m above the feet that a ledge can be, for the body to get onto it

  // Takes in a move that can lift the feet this high.
  void allow_rise(double height) {
    rise = std::max(rise, height);
    lead = std::max(lead, run_for(height));
  }

  [[nodiscard]] double height_at(double distance) const { return rise - sink_over(std::max(0.0, distance - lead)); }
  // How far below the apex the feet are, at full speed and this far before or after it.
  [[nodiscard]] double sink_over(double run) const { return curvature * square(run); }
  // How far the body can go from the apex while it sinks by `depth`.
  [[nodiscard]] double run_for(double depth) const { return std::sqrt(std::max(0.0, depth) / curvature); }
  // How far after the apex the descent has this gradient.
  [[nodiscard]] double run_to_gradient(double gradient) const { return gradient / (2 * curvature); }

  // Whether a body in the air, with its feet at most this high, might get onto a foothold that is above them.
  [[nodiscard]] bool reaches_ledge(double feet, const Foothold& foothold) const {
    return ledge_reach > 0 && !foothold.is_wedge && !foothold.is_afloat && foothold.ground_low <= feet + ledge_reach;
  }
};

// All that the table of moves allows the body after this take-off.
[[nodiscard]] Envelope envelope_of(const Body& body, const TakeOff& take_off = {});

}  // namespace levelproof
