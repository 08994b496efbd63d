#include "generators/flags/factions.h"

#include "generators/flags/flag_design.h"
#include "generators/flags/name_chain.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"

namespace levelproof {

Faction faction_of(const std::string& seed, const Rules& flag_rules) {
  constexpr std::array titles{"Alliance", "Clans", "Company", "Guard", "League", "Order", "Republic", "Union"};
  Random random = Random::from_text(seed, "faction");
  std::string name = NameChain().next_name(random);
  name.append(1, ' ').append(random.pick(titles));
  return {"", name, design_flag(Random::from_text(seed, flag_kind), flag_rules)};
}

std::vector<Faction> factions_for(const Scene& scene, const std::string& seed) {
  std::vector<Faction> factions;
  for (const SceneNode& node : scene.nodes) {
    const std::optional<Marker> marker = read_name(role_or_name_of(node), {}).marker;
    if (!marker || marker->kind != MarkerKind::Spawn || marker->team.empty()) continue;
    const std::string& team = marker->team;
    if (std::ranges::find(factions, team, &Faction::team) != factions.end()) continue;
    std::map<std::string, std::string> rules;
    if (is_flag_colour(team)) rules["colour"] = team;
    factions.push_back(faction_of(std::string(seed).append(1, ':').append(team), Rules(rules)));
    factions.back().team = team;
  }
  return factions;
}

}  // namespace levelproof
