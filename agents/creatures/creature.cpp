#include "agents/creatures/creature.h"

#include "agents/character/target.h"
#include "sim/collision/shadows.h"

namespace levelproof {

double Creature::gap_to(const Vec3& point) const {
  return distance(Capsule{body_.radius, height_of(body_)}.axis_point(feet(), point.y), point) - body_.radius;
}

std::unique_ptr<Creature> spawn_creature(const Environment& environment, const Vec3& point, double heading) {
  // In the order of Locomotion.
  constexpr std::array ways_of_moving{spawn_mummy, spawn_bat, spawn_scorpion, spawn_serpent};
  return ways_of_moving.at(static_cast<std::size_t>(environment.body.moves))(environment, point, heading);
}

bool touches(const Creature& creature, const Environment& environment, const Vec3& point, double point_radius) {
  const Body& body = creature.body();
  if (!creature.is_alive() || creature.gap_to(point) > body.reach + point_radius) return false;
  const double half = height_of(body) / 2;
  const double axis = std::max(0.0, half - body.radius);
  const Vec3 middle = creature.middle();
  return sees_marker(environment.world, environment.doors, middle + up(std::clamp(point.y - middle.y, -axis, axis)),
                     point) ||
         sees_marker(environment.world, environment.doors, middle + up(axis), point);
}

}  // namespace levelproof
