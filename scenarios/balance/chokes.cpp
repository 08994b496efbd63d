// Finds choke points. A choke is a saddle of the distance field from the edge of the ground.
#include <numeric>

#include "core/disjoint_sets.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

// The ground on both sides must be this much roomier.
constexpr double min_widening = 1.3;
constexpr double min_widening_m = 0.5;
constexpr int route_count = 1000;
constexpr double min_traffic = 0.1;
constexpr std::size_t max_chokes = 12;
constexpr double min_spacing_m = 4;
constexpr double facing_cosine = -0.7;
constexpr int projections = 4;

// On stairs and slopes a graph edge can be missing though the ground goes on, so a step round by a neighbour counts
// too.
bool is_on_edge(const TacticalMap& map, int node) {
  const TacticalMap::Ring& ring = map.ring(node);
  for (int slot = 0; slot < TacticalMap::ring_size; ++slot) {
    const auto leads_around = [&](int turn) {
      const int by = ring[(slot + turn) % TacticalMap::ring_size];
      const int onward = slot + (slot % 2 == 0 ? 2 : 1) * (TacticalMap::ring_size - turn);
      return by >= 0 && map.ring(by)[onward % TacticalMap::ring_size] >= 0;
    };
    if (ring[slot] < 0 && !leads_around(1) && !leads_around(TacticalMap::ring_size - 1)) return true;
  }
  return false;
}

DistanceField room_of(const TacticalMap& map) {
  std::vector<DistanceField::Source> sources;
  const NavGrid& nav_grid = map.nav_grid();
  for (int node = 0; node < map.size(); ++node) {
    if (is_on_edge(map, node))
      sources.push_back({node, nav_grid.body().radius + std::min(nav_grid[node].clearance, nav_grid.pitch())});
  }
  return {map, DistanceField::Sense::From, sources};
}

// A watershed: as the water level falls, a pass (saddle) is where two shores first meet.
std::vector<int> passes_of(const TacticalMap& map, const DistanceField& room) {
  std::vector<int> order(map.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int node) { return room.cost(node); });
  DisjointSets lands(map.size());
  std::vector<float> peaks(map.size(), -1);  // by land; below 0 under water
  std::vector<int> passes;
  for (const int node : order) {
    const TacticalMap::Ring& ring = map.ring(node);
    const auto is_dry = [&](int next) { return next >= 0 && peaks[next] >= 0; };
    const double enough = min_widening * room.cost(node) + min_widening_m;
    int wide_shores = 0;
    auto peak = static_cast<float>(room.cost(node));
    for (int slot = 0; slot < TacticalMap::ring_size; ++slot) {
      if (!is_dry(ring[slot])) continue;
      const auto before = [&](int slots) {
        return ring[(slot + TacticalMap::ring_size - slots) % TacticalMap::ring_size];
      };
      const float its = peaks[lands.find(ring[slot])];
      // Two neighbours along the axes touch each other across the corner.
      const bool goes_on = is_dry(before(1)) || (slot % 2 == 0 && is_dry(before(2)) && before(1) >= 0);
      wide_shores += !goes_on && its >= enough ? 1 : 0;
      peak = std::max(peak, its);
    }
    if (wide_shores >= 2) passes.push_back(node);
    for (const int next : ring) {
      if (is_dry(next)) lands.join(node, next);
    }
    peaks[node] = peaks[lands.find(node)] = peak;
  }
  return passes;
}

// Measures from wall to wall, just above step height. Where one side is a drop, the lattice's estimate is used.
Choke measured(const TacticalMap& map, int node, double half_width) {
  const CharacterController& controller = map.controller();
  const Body& body = controller.body();
  const Vec3 middle = map.feet(node) + up(body.step + body.radius);
  const double range = half_width + map.nav_grid().pitch();
  std::vector<const Triangle*> walls;
  controller.world().gather(Box{middle, middle}.grown({range, 0, range}), controller.world_state(), walls);
  const Footing footing(body);
  const auto apart = [&](const Triangle* wall) { return distance(nearest_point(*wall, middle), middle); };
  std::erase_if(walls, [&](const Triangle* wall) { return footing.is_walkable(*wall) || apart(wall) > range; });
  Choke choke{map.feet(node), map.nav_grid()[node].away, 2 * half_width};
  if (walls.empty()) return choke;

  const Triangle& first = *std::ranges::min(walls, {}, apart);
  Vec3 left = nearest_point(first, middle);
  choke.across = normalized(horizontal(middle - left));
  std::erase_if(walls, [&](const Triangle* wall) {
    return -dot(normalized(nearest_point(*wall, middle) - middle), choke.across) > facing_cosine;
  });
  if (walls.empty()) return choke;
  const Triangle& second = *std::ranges::min(walls, {}, apart);
  Vec3 right;
  for (int i = 0; i < projections; ++i) {
    right = nearest_point(second, left);
    left = nearest_point(first, right);
  }
  return {horizontal(lerp(left, right, 0.5)) + up(map.feet(node).y), normalized(horizontal(right - left)),
          horizontal_distance(left, right)};
}

// Pairs of a node and a route that passes it, in order.
std::vector<std::pair<int, int>> traffic_of(const Battlefield& field, Random& random, int& routes) {
  std::vector<std::pair<int, int>> visits;
  const auto goals = static_cast<int>(field.goals().size());
  for (int draw = 0; draw < route_count; ++draw) {
    const int side = draw % field.sides();
    const int goal = goals > 0 && random.chance(0.5) ? random.below(goals) : -1;
    const int other = (side + 1 + random.below(field.sides() - 1)) % field.sides();
    const DistanceField& towards =
        goal >= 0 && !field.guards(side, goal) ? field.towards_goal(goal) : field.towards_side(other);
    const int spawn_pose = random.below(static_cast<int>(field.groups()[side].spawn_poses.size()));
    const NavPath path = field.random_path(side, spawn_pose, towards, random);
    for (const NavPathStep& step : path) visits.emplace_back(step.node, routes);
    routes += path.empty() ? 0 : 1;
  }
  std::ranges::sort(visits);
  return visits;
}

int routes_through(const TacticalMap& map, const Choke& choke, const std::vector<std::pair<int, int>>& visits) {
  std::vector<bool> passes(route_count);
  const double pitch = map.nav_grid().pitch();
  for (const int node : map.nav_grid().nodes_around(choke.position, std::max(choke.width / 2, pitch))) {
    const Vec3 offset = map.feet(node) - choke.position;
    if (std::abs(offset.y) > map.nav_grid().body().height || std::abs(dot(offset, left_of(choke.across))) > pitch)
      continue;
    for (auto visit = std::ranges::lower_bound(visits, std::pair{node, 0});
         visit != visits.end() && visit->first == node; ++visit)
      passes[visit->second] = true;
  }
  return static_cast<int>(std::ranges::count(passes, true));
}

}  // namespace

std::vector<Choke> find_chokes(const Battlefield& field, Random random) {
  const TacticalMap& map = field.map();
  const DistanceField room = room_of(map);
  int routes = 0;
  const std::vector<std::pair<int, int>> visits = traffic_of(field, random, routes);
  std::vector<Choke> found;
  for (const int pass : passes_of(map, room)) {
    Choke choke = measured(map, pass, room.cost(pass));
    choke.traffic = 1.0 * routes_through(map, choke, visits) / std::max(routes, 1);
    if (choke.traffic >= min_traffic) found.push_back(choke);
  }
  // Of those that are near each other, the one that squeezes most is the choke.
  std::ranges::stable_sort(found, std::greater(), [](const Choke& choke) { return choke.traffic / choke.width; });
  std::vector<Choke> chokes;
  for (const Choke& choke : found) {
    const auto is_near = [&](const Choke& other) {
      return distance(other.position, choke.position) < std::max(min_spacing_m, choke.width);
    };
    if (chokes.size() < max_chokes && std::ranges::none_of(chokes, is_near)) chokes.push_back(choke);
  }
  std::ranges::stable_sort(chokes, std::greater(), &Choke::traffic);
  return chokes;
}

}  // namespace levelproof
