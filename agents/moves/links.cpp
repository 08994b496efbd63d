#include "agents/moves/links.h"

#include "agents/character/target.h"

namespace levelproof {

std::optional<BodyState> step_off(CharacterController& controller, const Vec3& end) {
  constexpr int rings = 4;
  constexpr int exit_bearings = 16;
  const Body& body = controller.body();
  const Target target{{end}, std::nullopt};
  for (int ring = 0; ring <= rings; ++ring) {
    for (int bearing = 0; bearing < (ring == 0 ? 1 : exit_bearings); ++bearing) {
      const double angle = 2 * std::numbers::pi * bearing / exit_bearings;
      const Vec3 offset =
          Vec3{std::cos(angle), 0, std::sin(angle)} * ((body.radius + body.reach) * ring / (rings + 0.1));
      const std::optional<BodyState> state = controller.settle(end + offset);
      if (state && state->is_standing() && touches(target, controller, *state)) return state;
    }
  }
  const std::optional<BodyState> below = controller.settle(end);
  return below && below->is_standing() ? below : std::nullopt;
}

}  // namespace levelproof
