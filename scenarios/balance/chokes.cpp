// A choke is a pass in the landscape whose height is the distance from the edge of the ground.
#include "scenarios/balance/chokes.h"

#include <numeric>

#include "core/disjoint_sets.h"

namespace levelproof {
namespace {

// The ground on both sides must be this much roomier.
constexpr double least_widening = 1.3;
constexpr double least_widening_m = 0.5;
constexpr int route_count = 1000;
constexpr double least_traffic = 0.1;
constexpr std::size_t most_chokes = 12;
constexpr double least_spacing_m = 4;
constexpr double facing_cosine = -0.7;
constexpr int projections = 4;

// On stairs and slopes a lane can be missing though the ground goes on, and a step round by a neighbour gets there.
bool is_on_edge(const Arena& arena, int spot) {
  const Arena::Ring& ring = arena.ring(spot);
  for (int place = 0; place < Arena::ring_size; ++place) {
    const auto leads_round = [&](int turn) {
      const int by = ring[(place + turn) % Arena::ring_size];
      const int onward = place + (place % 2 == 0 ? 2 : 1) * (Arena::ring_size - turn);
      return by >= 0 && arena.ring(by)[onward % Arena::ring_size] >= 0;
    };
    if (ring[place] < 0 && !leads_round(1) && !leads_round(Arena::ring_size - 1)) return true;
  }
  return false;
}

ArenaField room_of(const Arena& arena) {
  std::vector<ArenaField::Source> edges;
  const Chart& chart = arena.chart();
  for (int spot = 0; spot < arena.size(); ++spot) {
    if (is_on_edge(arena, spot))
      edges.push_back({spot, chart.body().radius + std::min(chart[spot].clearance, chart.pitch())});
  }
  return {arena, ArenaField::Sense::From, edges};
}

// The water falls, and a pass is where two shores first meet.
std::vector<int> passes_of(const Arena& arena, const ArenaField& room) {
  std::vector<int> order(arena.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int spot) { return room.cost(spot); });
  DisjointSets lands(arena.size());
  std::vector<float> peaks(arena.size(), -1);  // by land; below 0 under water
  std::vector<int> passes;
  for (const int spot : order) {
    const Arena::Ring& ring = arena.ring(spot);
    const auto is_dry = [&](int next) { return next >= 0 && peaks[next] >= 0; };
    const double enough = least_widening * room.cost(spot) + least_widening_m;
    int wide_shores = 0;
    auto peak = static_cast<float>(room.cost(spot));
    for (int place = 0; place < Arena::ring_size; ++place) {
      if (!is_dry(ring[place])) continue;
      const auto before = [&](int places) { return ring[(place + Arena::ring_size - places) % Arena::ring_size]; };
      const float its = peaks[lands.find(ring[place])];
      // Two neighbours along the axes touch each other across the corner.
      const bool goes_on = is_dry(before(1)) || (place % 2 == 0 && is_dry(before(2)) && before(1) >= 0);
      wide_shores += !goes_on && its >= enough ? 1 : 0;
      peak = std::max(peak, its);
    }
    if (wide_shores >= 2) passes.push_back(spot);
    for (const int next : ring) {
      if (is_dry(next)) lands.join(spot, next);
    }
    peaks[spot] = peaks[lands.find(spot)] = peak;
  }
  return passes;
}

// From wall to wall, just above a step. Where a brink is one side, the lattice must do.
Choke measured(const Arena& arena, int spot, double half_width) {
  const Walker& walker = arena.walker();
  const Body& body = walker.body();
  const Vec3 middle = arena.feet(spot) + up(body.step + body.radius);
  const double range = half_width + arena.chart().pitch();
  std::vector<const Triangle*> walls;
  walker.world().gather(Box{middle, middle}.grown({range, 0, range}), walker.world_state(), walls);
  const Footing footing(body);
  const auto apart = [&](const Triangle* wall) { return distance(nearest_point(*wall, middle), middle); };
  std::erase_if(walls, [&](const Triangle* wall) { return footing.is_walkable(*wall) || apart(wall) > range; });
  Choke choke{arena.feet(spot), arena.chart()[spot].away, 2 * half_width};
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
  return {horizontal(lerp(left, right, 0.5)) + up(arena.feet(spot).y), normalized(horizontal(right - left)),
          horizontal_distance(left, right)};
}

// Pairs of a spot and a route that passes it, in order.
std::vector<std::pair<int, int>> traffic_of(const Battlefield& field, Random& random, int& routes) {
  std::vector<std::pair<int, int>> visits;
  const auto goals = static_cast<int>(field.goals().size());
  for (int draw = 0; draw < route_count; ++draw) {
    const int side = draw % field.sides();
    const int goal = goals > 0 && random.chance(0.5) ? random.below(goals) : -1;
    const int other = (side + 1 + random.below(field.sides() - 1)) % field.sides();
    const ArenaField& towards =
        goal >= 0 && !field.guards(side, goal) ? field.towards_goal(goal) : field.towards_side(other);
    const int post = random.below(static_cast<int>(field.camps()[side].posts.size()));
    const Itinerary way = field.some_way(side, post, towards, random);
    for (const Waymark& station : way) visits.emplace_back(station.spot, routes);
    routes += way.empty() ? 0 : 1;
  }
  std::ranges::sort(visits);
  return visits;
}

int routes_through(const Arena& arena, const Choke& choke, const std::vector<std::pair<int, int>>& visits) {
  std::vector<bool> passes(route_count);
  const double pitch = arena.chart().pitch();
  for (const int spot : arena.chart().spots_round(choke.position, std::max(choke.width / 2, pitch))) {
    const Vec3 offset = arena.feet(spot) - choke.position;
    if (std::abs(offset.y) > arena.chart().body().height || std::abs(dot(offset, left_of(choke.across))) > pitch)
      continue;
    for (auto visit = std::ranges::lower_bound(visits, std::pair{spot, 0});
         visit != visits.end() && visit->first == spot; ++visit)
      passes[visit->second] = true;
  }
  return static_cast<int>(std::ranges::count(passes, true));
}

}  // namespace

std::vector<Choke> find_chokes(const Battlefield& field, Random random) {
  const Arena& arena = field.arena();
  const ArenaField room = room_of(arena);
  int routes = 0;
  const std::vector<std::pair<int, int>> visits = traffic_of(field, random, routes);
  std::vector<Choke> found;
  for (const int pass : passes_of(arena, room)) {
    Choke choke = measured(arena, pass, room.cost(pass));
    choke.traffic = 1.0 * routes_through(arena, choke, visits) / std::max(routes, 1);
    if (choke.traffic >= least_traffic) found.push_back(choke);
  }
  // Of those that are near each other, the one that squeezes most is the choke.
  std::ranges::stable_sort(found, std::greater(), [](const Choke& choke) { return choke.traffic / choke.width; });
  std::vector<Choke> chokes;
  for (const Choke& choke : found) {
    const auto is_near = [&](const Choke& other) {
      return distance(other.position, choke.position) < std::max(least_spacing_m, choke.width);
    };
    if (chokes.size() < most_chokes && std::ranges::none_of(chokes, is_near)) chokes.push_back(choke);
  }
  std::ranges::stable_sort(chokes, std::greater(), &Choke::traffic);
  return chokes;
}

}  // namespace levelproof
