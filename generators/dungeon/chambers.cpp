// Gives each chamber its walls, ceiling and gates.
#include "generators/dungeon/plan.h"

namespace levelproof::dungeon {
namespace {

// Neighbouring walls turn by less than this, so every corner is wider than a right angle.
constexpr double max_turn_rad = radians(78);
constexpr double min_turn_rad = radians(30);
constexpr double wall_jitter = 0.1;  // of the radius
constexpr double shortest_wall_m = 1.8;
constexpr double shortest_gate_wall_m = 3.4;
constexpr double gate_margin_m = 0.55;
constexpr int max_outline_tries = 60;
constexpr double min_ceiling_m = 4.7;
constexpr double max_ceiling_m = 5.2;
constexpr double max_ceiling_jitter_m = 0.75;

struct Side {
  double bearing;
  Gate* gate = nullptr;
  double distance = 0;
};

// Returns a side for each gate, and enough between them to keep each turn small, in counter-clockwise order.
std::vector<Side> sides_around(std::vector<Gate*> gates, double irregularity, Random& random) {
  const auto bearing = [](const Gate* gate) { return std::remainder(gate->bearing, full_turn); };
  std::ranges::sort(gates, {}, bearing);
  std::vector<Side> sides;
  for (std::size_t i = 0; i < gates.size(); ++i) {
    const double first = bearing(gates[i]);
    const double gap = (i + 1 < gates.size() ? bearing(gates[i + 1]) : bearing(gates[0]) + full_turn) - first;
    int parts = static_cast<int>(std::ceil(gap / max_turn_rad));
    if (gap / (parts + 1) > 1.4 * min_turn_rad && random.chance(irregularity / 2)) ++parts;
    const double turn = gap / parts;
    const double leeway = irregularity * std::min(max_turn_rad - turn, turn - min_turn_rad) / 2;
    sides.push_back({first, gates[i]});
    for (int part = 1; part < parts; ++part) sides.push_back({first + part * turn + random.uniform(-leeway, leeway)});
  }
  return sides;
}

// Corner i is where side i begins.
std::vector<Vec3> corners_of(const Chamber& chamber, const std::vector<Side>& sides) {
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Side& before = sides[(i + sides.size() - 1) % sides.size()];
    const Vec3 normal = heading_of(sides[i].bearing);
    const Vec3 other = heading_of(before.bearing);
    const double along = (before.distance - sides[i].distance * dot(normal, other)) / dot(left_of(normal), other);
    corners.push_back(snapped(chamber.centre + normal * sides[i].distance + left_of(normal) * along));
  }
  return corners;
}

bool is_well_formed(const Chamber& chamber, const std::vector<Side>& sides) {
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Vec3& corner = chamber.outline[i];
    const double width = dot(chamber.outline[(i + 1) % sides.size()] - corner, left_of(heading_of(sides[i].bearing)));
    if (width < (sides[i].gate != nullptr ? shortest_gate_wall_m : shortest_wall_m) ||
        distance(corner, chamber.centre) > corner_reach * chamber.radius)
      return false;
  }
  return true;
}

// Each attempt is more regular than the last, and a fully regular chamber is always valid.
void shape_outline(Chamber& chamber, const std::vector<Gate*>& gates, Random& random) {
  for (int attempt = 0; attempt <= max_outline_tries; ++attempt) {
    const double irregularity = 1 - static_cast<double>(attempt) / max_outline_tries;
    std::vector<Side> sides = sides_around(gates, irregularity, random);
    for (int i = 0; i < std::ssize(sides); ++i) {
      sides[i].distance = chamber.radius * (1 + irregularity * random.uniform(-wall_jitter, wall_jitter));
      if (sides[i].gate != nullptr) sides[i].gate->wall = i;
    }
    chamber.outline = corners_of(chamber, sides);
    if (is_well_formed(chamber, sides)) return;
  }
}

void incline_ceiling(Chamber& chamber, Random& random) {
  const double gradient = random.uniform(0.5, 1) * max_ceiling_jitter_m / (corner_reach * chamber.radius);
  const Vec3 slope = snapped(heading_of(random.uniform(0, full_turn)) * gradient);
  chamber.ceiling = Plane::through(chamber.centre + up(snapped(random.uniform(min_ceiling_m, max_ceiling_m))),
                                   normalized(slope - up(1)));
}

// Puts the gate as near to the line between the two chambers as its wall allows.
void place_gate(const Plan& plan, Gate& gate, const Vec3& towards, double width, Random& random) {
  const Chamber& chamber = plan.chambers[gate.chamber];
  const Vec3& from = chamber.outline[gate.wall];
  const Vec3& to = chamber.outline[(gate.wall + 1) % chamber.outline.size()];
  const double wall = distance(from, to);
  gate.width = std::min(width, wall - 2 * gate_margin_m);
  gate.height = random.uniform(2.8, 3.3);
  const double before = turn_of(chamber.centre, towards, from);
  const double crossing = wall * before / (before - turn_of(chamber.centre, towards, to));
  const double margin = gate.width / 2 + gate_margin_m;
  gate.foot = lerp(from, to, std::max(margin, std::min(crossing, wall - margin)) / wall);
  shape_gate(gate, plan.settings.style, random.uniform(-0.25, 0.25));
}

}  // namespace

void shape_gate(Gate& gate, const Style& style, double skew) {
  const Vec3 right = left_of(heading_of(gate.bearing)) * (-gate.width / 2);
  const auto point = [&](double aside, double rise) {
    return snapped(gate.foot + right * aside + up(gate.height * rise));
  };
  const auto& [spring, shoulder, apex] = style.gate;
  const double tilt = skew / 8;
  gate.polygon = {point(-1, 0),
                  point(-spring.first, spring.second - tilt),
                  point(skew / 2 - shoulder.first, shoulder.second - tilt / 2),
                  point(skew + apex.first, apex.second),
                  point(skew / 2 + shoulder.first, shoulder.second + tilt / 2),
                  point(spring.first, spring.second + tilt),
                  point(1, 0)};
}

void shape_chambers(Plan& plan, Random& random) {
  std::vector<std::vector<Gate*>> gates(plan.chambers.size());
  for (Tunnel& tunnel : plan.tunnels) {
    for (Gate& gate : tunnel.gates) gates[gate.chamber].push_back(&gate);
  }
  for (std::size_t i = 0; i < plan.chambers.size(); ++i) {
    shape_outline(plan.chambers[i], gates[i], random);
    incline_ceiling(plan.chambers[i], random);
  }
  for (Tunnel& tunnel : plan.tunnels) {
    const int wide_end = random.below(2);
    for (int end = 0; end < 2; ++end) {
      const double width = end == wide_end ? random.uniform(2.7, 3.2) : random.uniform(2, 2.3);
      place_gate(plan, tunnel.gates[end], plan.chambers[tunnel.gates[1 - end].chamber].centre, width, random);
    }
  }
}

}  // namespace levelproof::dungeon
