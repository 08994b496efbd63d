#include "generators/dungeon/plan.h"

#include <fmt/core.h>

namespace levelproof::dungeon {

std::vector<Style> styles() {
  return {
      {"crypt",
       {0.36, 0.37, 0.4},
       {0.55, 0.54, 0.5},
       {0.22, 0.23, 0.25},
       {1, 0.6, 0.28},
       8,
       {{{1, 0.62}, {0.62, 0.88}, {0, 1}}}},
      {"tomb",
       {0.66, 0.47, 0.24},
       {0.8, 0.68, 0.42},
       {0.42, 0.3, 0.17},
       {1, 0.72, 0.38},
       6,
       {{{1, 0.42}, {0.8, 0.97}, {0, 1}}}},
      {"temple",
       {0.3, 0.42, 0.36},
       {0.7, 0.72, 0.64},
       {0.2, 0.26, 0.27},
       {0.75, 0.9, 1},
       10,
       {{{1, 0.7}, {0.7, 0.93}, {0, 1}}}},
  };
}

std::string_view name_of(MaterialKind material) {
  constexpr std::array<std::string_view, 13> names{"floor", "wall",  "ceiling", "column", "gate", "stairs", "door",
                                                   "torch", "flame", "prop",    "key",    "item", "goal"};
  return names.at(static_cast<std::size_t>(material));
}

std::vector<int> chambers_before(const Plan& plan, const std::vector<int>& shut_tunnels) {
  std::vector<bool> is_shut(plan.tunnels.size());
  for (const int tunnel : shut_tunnels) is_shut[tunnel] = true;
  std::vector<bool> is_seen(plan.chambers.size());
  is_seen[0] = true;
  std::vector<int> found{0};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const int tunnel : plan.chambers[found[next]].tunnels) {
      for (const Gate& gate : plan.tunnels[tunnel].gates) {
        if (is_shut[tunnel] || is_seen[gate.chamber]) continue;
        is_seen[gate.chamber] = true;
        found.push_back(gate.chamber);
      }
    }
  }
  return found;
}

std::vector<int> tunnels_to(const Plan& plan, int chamber) {
  std::vector<int> path;
  for (; chamber > 0; chamber = plan.tunnels[path.back()].gates[0].chamber)
    path.push_back(plan.chambers[chamber].parent);
  std::ranges::reverse(path);
  return path;
}

TunnelProfile profile_of(const Tunnel& tunnel) {
  TunnelProfile profile{.top = tunnel.gates[0].foot.y, .bottom = tunnel.gates[1].foot.y};
  if (!tunnel.is_stairs) return profile;
  profile.steps = static_cast<int>(std::ceil((profile.top - profile.bottom) / riser_m)) - 1;
  const double share = profile.steps * tread_m / horizontal_distance(tunnel.gates[0].foot, tunnel.gates[1].foot);
  profile.first_step = (1 - share) / 2;
  profile.last_step = (1 + share) / 2;
  return profile;
}

std::vector<Vec3> section_of(const Tunnel& tunnel, double share, double floor) {
  const auto& [first, second] = tunnel.gates;
  const double lift = floor - lerp(first.foot, second.foot, share).y;
  std::vector<Vec3> section;
  section.reserve(first.polygon.size());
  // The second gate is seen from the other side.
  for (std::size_t i = 0; i < first.polygon.size(); ++i)
    section.push_back(snapped(lerp(first.polygon[i], second.polygon[second.polygon.size() - 1 - i], share) + up(lift)));
  return section;
}

std::string chamber_name(int chamber) { return fmt::format("room_{}", chamber + 1); }

std::string tunnel_name(const Plan& plan, int tunnel) {
  return fmt::format("{}_{}", plan.tunnels[tunnel].is_stairs ? "stairs" : "tunnel", tunnel + 1);
}

std::string gate_name(int tunnel, int end) { return fmt::format("gate_{}{}", tunnel + 1, end == 0 ? 'a' : 'b'); }

}  // namespace levelproof::dungeon
