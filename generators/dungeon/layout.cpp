// Lays out the dungeon one chamber at a time, joining each new chamber to an older one by a tunnel.
#include <fmt/core.h>

#include <map>

#include "generators/dungeon/plan.h"

namespace levelproof::dungeon {
namespace {

constexpr double min_radius_m = 4.6;
constexpr double max_radius_m = 7;
constexpr double floor_jitter_m = 0.3;
constexpr double max_tunnel_slack_m = 4;
constexpr double max_cycle_slack_m = 10;
constexpr double rock_m = 0.8;  // between any two things
constexpr double tunnel_reach_m = 2.6;
constexpr double gate_skew_rad = radians(7);
constexpr double min_gate_spacing_rad = radians(55);
constexpr std::size_t max_gates = 4;
constexpr double bucket_m = 24;
constexpr int usual_rooms_per_cycle = 7;
constexpr int tries_per_cycle = 150;
constexpr int max_tries = 4000;
// Growing from one of the newest chambers makes long paths, and growing from any chamber makes branches.
constexpr int newest_count = 3;
constexpr double newest_chance = 0.5;
constexpr double inward_chance = 0.6;

// A capsule in the XZ plane around a chamber or a tunnel, with room to spare.
struct Footprint {
  Vec3 from;
  Vec3 to;
  double radius;
  std::array<int, 2> chambers;  // the same index twice for a chamber; the two ends for a tunnel
};

class Layout {
 public:
  Layout(Plan& plan, Random& random) : plan_(plan), settings_(plan.settings), random_(random) {}

  void run() {
    add_chamber({.radius = random_.uniform(min_radius_m, max_radius_m)});
    const int cycles = settings_.cycles.value_or((settings_.rooms + usual_rooms_per_cycle / 2) / usual_rooms_per_cycle);
    for (int room = 1; room < settings_.rooms; ++room) {
      // Cycles are scheduled early, so that enough chambers are left to make up for failed attempts.
      const int due = std::min(cycles, cycles * (room + 1) * 5 / (4 * settings_.rooms));
      grow(room * settings_.storeys / settings_.rooms, cycles_ < due);
    }
    if (settings_.cycles && cycles_ < cycles)
      throw InputError(fmt::format("only {} of {} cycles fit; ask for fewer, or for more rooms", cycles_, cycles));
  }

 private:
  void grow(int storey, bool wants_cycle) {
    const int parent_storey = plan_.chambers.back().storey;
    for (int attempt = 0; attempt < max_tries; ++attempt) {
      const int choices = static_cast<int>(plan_.chambers.size()) - first_of_storey_;
      const int back = random_.below(random_.chance(newest_chance) ? std::min(choices, newest_count) : choices);
      const bool needs_cycle = wants_cycle && storey == parent_storey && choices > 1 && attempt < tries_per_cycle;
      if (try_chamber(first_of_storey_ + choices - 1 - back, storey, needs_cycle)) return;
    }
    throw InputError("no place was found for another room");
  }

  bool try_chamber(int parent, int storey, bool needs_cycle) {
    const Chamber& old = plan_.chambers[parent];
    Chamber chamber{.radius = random_.uniform(min_radius_m, max_radius_m), .storey = storey};
    const double floor = -storey * storey_height_m + random_.uniform(-floor_jitter_m, floor_jitter_m);
    const double apart = storey == old.storey ? corner_reach * (old.radius + chamber.radius) + rock_m +
                                                    random_.uniform(0, max_tunnel_slack_m)
                                              : stairs_reach(old, chamber, floor);
    chamber.centre = snapped(horizontal(old.centre) + heading_of(bearing_from(old, storey)) * apart + up(floor));
    const int index = static_cast<int>(plan_.chambers.size());
    if (!is_free(footprint_of(chamber, index), storey)) return false;
    const std::optional<Tunnel> tunnel = tunnel_between(parent, chamber);
    if (!tunnel) return false;
    const std::optional<Tunnel> loop = needs_cycle ? find_loop(chamber, *tunnel) : std::nullopt;
    if (needs_cycle && !loop) return false;

    if (storey != old.storey) first_of_storey_ = index;
    chamber.parent = static_cast<int>(plan_.tunnels.size());
    add_chamber(chamber);
    add_tunnel(*tunnel);
    if (loop) add_loop(*loop);
    return true;
  }

  // Lower storeys tend to grow back under the first.
  double bearing_from(const Chamber& old, int storey) {
    if (storey == 0 || !random_.chance(inward_chance)) return random_.uniform(0, full_turn);
    return bearing_of(-old.centre) + random_.uniform(-full_turn, full_turn) / 8;
  }

  // A wall can lie a little further out than the radius.
  [[nodiscard]] static double stairs_reach(const Chamber& upper, const Chamber& lower, double floor) {
    return 1.1 * (upper.radius + lower.radius) + 2 * landing_m + (upper.centre.y - floor) / riser_m * tread_m;
  }

  // Returns a tunnel to the chamber that would be added next, if one fits.
  std::optional<Tunnel> tunnel_between(int from, const Chamber& to) {
    const Chamber& old = plan_.chambers[from];
    const double bearing = bearing_of(to.centre - old.centre);
    const auto skew = [&] { return random_.uniform(-gate_skew_rad, gate_skew_rad); };
    const Tunnel tunnel{
        {Gate{from, bearing + skew()}, Gate{static_cast<int>(plan_.chambers.size()), bearing + full_turn / 2 + skew()}},
        old.storey != to.storey};
    const auto is_crowded = [&](int other) {
      return std::ranges::any_of(plan_.tunnels[other].gates, [&](const Gate& gate) {
        return gate.chamber == from && are_crowded(gate, tunnel.gates[0]);
      });
    };
    if (old.tunnels.size() >= max_gates || std::ranges::any_of(old.tunnels, is_crowded)) return std::nullopt;
    const Footprint footprint = footprint_of(tunnel, old, to);
    return is_free(footprint, old.storey) && is_free(footprint, to.storey) ? std::optional(tunnel) : std::nullopt;
  }

  std::optional<Tunnel> find_loop(const Chamber& chamber, const Tunnel& entrance) {
    const double range = corner_reach * chamber.radius + max_cycle_slack_m;
    const Footprint surroundings{chamber.centre, chamber.centre, range, {}};
    for (const int near : footprints_near(surroundings, chamber.storey)) {
      const auto [other, second] = footprints_[near].chambers;
      if (other != second || other == entrance.gates[0].chamber || !overlap(surroundings, footprints_[near])) continue;
      std::optional<Tunnel> loop = tunnel_between(other, chamber);
      if (loop && !are_crowded(loop->gates[1], entrance.gates[1])) return loop;
    }
    return std::nullopt;
  }

  [[nodiscard]] static bool are_crowded(const Gate& a, const Gate& b) {
    return std::abs(std::remainder(a.bearing - b.bearing, full_turn)) < min_gate_spacing_rad;
  }

  [[nodiscard]] static Footprint footprint_of(const Chamber& chamber, int index) {
    return {chamber.centre, chamber.centre, corner_reach * chamber.radius, {index, index}};
  }

  [[nodiscard]] static Footprint footprint_of(const Tunnel& tunnel, const Chamber& from, const Chamber& to) {
    const Vec3 heading = normalized(horizontal(to.centre - from.centre));
    return {from.centre + heading * from.radius,
            to.centre - heading * to.radius,
            tunnel_reach_m,
            {tunnel.gates[0].chamber, tunnel.gates[1].chamber}};
  }

  [[nodiscard]] static bool overlap(const Footprint& a, const Footprint& b) {
    return segment_distance_xz(a.from, a.to, b.from, b.to) < a.radius + b.radius + rock_m;
  }

  // Tunnels that leave one chamber are kept apart by the spacing of their gates.
  [[nodiscard]] bool is_free(const Footprint& wanted, int storey) const {
    return std::ranges::none_of(footprints_near(wanted, storey), [&](int near) {
      const Footprint& other = footprints_[near];
      return std::ranges::find_first_of(wanted.chambers, other.chambers) == wanted.chambers.end() &&
             overlap(wanted, other);
    });
  }

  template <typename Visit>
  static void for_each_bucket(const Footprint& footprint, int storey, const Visit& visit) {
    Box box{footprint.from, footprint.from};
    box.add(footprint.to);
    box = box.grown(footprint.radius + rock_m);
    for (long x = std::lround(box.min.x / bucket_m); x <= std::lround(box.max.x / bucket_m); ++x) {
      for (long z = std::lround(box.min.z / bucket_m); z <= std::lround(box.max.z / bucket_m); ++z)
        visit(std::array<long, 3>{storey, x, z});
    }
  }

  [[nodiscard]] std::vector<int> footprints_near(const Footprint& footprint, int storey) const {
    std::vector<int> near;
    for_each_bucket(footprint, storey, [&](const auto& key) {
      if (const auto bucket = buckets_.find(key); bucket != buckets_.end())
        near.insert(near.end(), bucket->second.begin(), bucket->second.end());
    });
    return near;
  }

  void occupy(const Footprint& footprint, int storey) {
    for_each_bucket(footprint, storey,
                    [&](const auto& key) { buckets_[key].push_back(static_cast<int>(footprints_.size())); });
    footprints_.push_back(footprint);
  }

  void add_chamber(const Chamber& chamber) {
    occupy(footprint_of(chamber, static_cast<int>(plan_.chambers.size())), chamber.storey);
    plan_.chambers.push_back(chamber);
  }

  void add_tunnel(const Tunnel& tunnel) {
    Chamber& from = plan_.chambers[tunnel.gates[0].chamber];
    Chamber& to = plan_.chambers[tunnel.gates[1].chamber];
    for (int storey = from.storey; storey <= to.storey; ++storey) occupy(footprint_of(tunnel, from, to), storey);
    for (Chamber* end : {&from, &to}) end->tunnels.push_back(static_cast<int>(plan_.tunnels.size()));
    plan_.tunnels.push_back(tunnel);
  }

  // The cycle runs back from both ends to where their paths from the start diverge.
  void add_loop(Tunnel loop) {
    loop.is_on_cycle = true;
    for (int a = loop.gates[0].chamber, b = loop.gates[1].chamber; a != b;) {
      int& newer = a > b ? a : b;
      Tunnel& back = plan_.tunnels[plan_.chambers[newer].parent];
      back.is_on_cycle = true;
      newer = back.gates[0].chamber;
    }
    add_tunnel(loop);
    ++cycles_;
  }

  Plan& plan_;
  const Settings& settings_;
  Random& random_;
  int cycles_ = 0;
  int first_of_storey_ = 0;  // the oldest chamber of the newest storey
  std::vector<Footprint> footprints_;
  std::map<std::array<long, 3>, std::vector<int>> buckets_;
};

}  // namespace

void lay_out(Plan& plan, Random& random) { Layout(plan, random).run(); }

}  // namespace levelproof::dungeon
