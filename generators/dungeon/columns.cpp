// Places formations of columns in the chambers, and finds free ground between them for other objects.
#include "generators/dungeon/plan.h"

namespace levelproof::dungeon {
namespace {

// The gap between any two objects is wide enough for every built-in body.
constexpr double aisle_m = 1.3;
constexpr double gate_forecourt_m = 1.4;
constexpr int tries_per_claim = 200;
constexpr int last_tries = 2000;

// Offsets from the chamber's centre: x along its axis, and z across.
using Formation = std::vector<Vec3> (*)(double radius, double pitch);

std::vector<Vec3> ring(double radius, double pitch) {
  const double size = 0.56 * radius;
  return regular_polygon({}, size, std::max(3, static_cast<int>(full_turn * size / pitch)), 0);
}

std::vector<Vec3> colonnade(double radius, double pitch) {
  std::vector<Vec3> positions;
  for (int i = -3; i < 3; ++i) {
    for (const double side : {-0.38, 0.38}) positions.push_back({(i + 0.5) * pitch, 0, side * radius});
  }
  return positions;
}

std::vector<Vec3> forest(double /*radius*/, double pitch) {
  std::vector<Vec3> positions;
  for (int row = -3; row <= 3; ++row) {
    for (int i = -3; i <= 3; ++i)
      positions.push_back(Vec3{i + row / 2.0, 0, row * std::numbers::sqrt3 / 2} * (1.1 * pitch));
  }
  return positions;
}

std::vector<Vec3> crescent(double radius, double pitch) {
  std::vector<Vec3> positions = ring(radius * 1.1, pitch);
  positions.resize(positions.size() / 2 + 1);
  positions.push_back({0, 0, radius / 4});
  return positions;
}

constexpr std::array<Formation, 4> formations{ring, colonnade, forest, crescent};

bool is_clear_of_fixtures(const Chamber& chamber, const Vec3& position, double radius) {
  return encloses(chamber.outline, position) && distance_to_outline(chamber.outline, position) >= radius &&
         std::ranges::all_of(chamber.taken, [&](const Sphere& other) {
           return horizontal_distance(other.centre, position) >= other.radius + radius;
         });
}

}  // namespace

void raise_columns(Plan& plan, Random& random) {
  for (const Tunnel& tunnel : plan.tunnels) {
    for (const Gate& gate : tunnel.gates) plan.chambers[gate.chamber].taken.push_back({gate.foot, gate_forecourt_m});
  }
  const double density = plan.settings.column_density;
  for (Chamber& chamber : plan.chambers) {
    if (!random.chance(1.5 * density)) continue;
    const double radius = snapped(random.uniform(0.42, 0.55));
    const double pitch = 2 * radius + aisle_m + 2 * (1 - density) * random.uniform(0.6, 1);
    const Vec3 axis = heading_of(random.uniform(0, full_turn));
    for (const Vec3& offset : random.pick(formations)(chamber.radius, pitch)) {
      const Vec3 foot = snapped(chamber.centre + axis * offset.x + left_of(axis) * offset.z);
      const auto is_near = [&](const Pillar& other) { return distance(other.foot, foot) < 2 * radius + aisle_m; };
      if (is_clear_of_fixtures(chamber, foot, radius + aisle_m) && std::ranges::none_of(chamber.pillars, is_near))
        chamber.pillars.push_back({foot, radius, snapped(chamber.ceiling.height_at(foot) - foot.y)});
    }
  }
}

Vec3 claim_ground(Chamber& chamber, double radius, Random& random) {
  for (int attempt = 0; attempt < last_tries; ++attempt) {
    const double out = chamber.radius * std::sqrt(random.uniform(0, 1));
    const Vec3 position = snapped(chamber.centre + heading_of(random.uniform(0, full_turn)) * out);
    const auto is_in_the_way = [&](const Pillar& pillar) {
      return distance(pillar.foot, position) < pillar.radius + radius;
    };
    if (!is_clear_of_fixtures(chamber, position, radius)) continue;
    if (attempt < tries_per_claim && std::ranges::any_of(chamber.pillars, is_in_the_way)) continue;
    std::erase_if(chamber.pillars, is_in_the_way);
    chamber.taken.push_back({position, radius / 2});
    return position;
  }
  throw InputError("a room is too full; ask for fewer locks, or try another seed");
}

}  // namespace levelproof::dungeon
