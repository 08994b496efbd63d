// Adds torches, props, items and creature spawns to the chambers.
#include <fmt/core.h>

#include "generators/dungeon/plan.h"
#include "level/mesh/topology.h"

namespace levelproof::dungeon {
namespace {

constexpr double torch_height_m = 2.1;
constexpr double min_torch_wall_m = 2.5;
constexpr double prop_chance = 0.7;
constexpr double prop_ground_m = 2.5;
constexpr double item_chance = 0.45;
constexpr double creature_chance = 0.5;
constexpr double item_ground_m = 0.9;
// A room with more things than this, gates included, gets no more.
constexpr std::size_t max_things = 6;

struct Creature {
  std::string_view word;
  double height;  // m above the floor
  double ground;  // m round it
};

constexpr std::array creatures{Creature{"bat", 2.4, 0.9}, Creature{"scorpion", 0, 0.9}, Creature{"enemy", 0, 0.9},
                               Creature{"serpent", 0, 1.4}};

// Hangs a torch on every other wall that has no gate, and on at least one.
void hang_torches(const Plan& plan, int index, Chamber& chamber) {
  std::vector<bool> has_gate(chamber.outline.size());
  for (const int tunnel : chamber.tunnels) {
    for (const Gate& gate : plan.tunnels[tunnel].gates) {
      if (gate.chamber == index) has_gate[gate.wall] = true;
    }
  }
  bool last_has_one = false;
  for (std::size_t wall = 0; wall < chamber.outline.size(); ++wall) {
    const Vec3& from = chamber.outline[wall];
    const Vec3& to = chamber.outline[(wall + 1) % chamber.outline.size()];
    last_has_one =
        !has_gate[wall] && !last_has_one && (distance(from, to) >= min_torch_wall_m || chamber.torches.empty());
    if (last_has_one)
      chamber.torches.push_back({lerp(from, to, 0.5) + up(torch_height_m), normalized(left_of(to - from))});
  }
}

Piece sarcophagus(int chamber, const Vec3& ground, double bearing) {
  Shape shape = block_shape(ground, {2.2, 0.62, 1}, bearing);
  append(shape, block_shape(ground + up(0.62), {2.2, 0.2, 1}, bearing, 0.9));
  return {fmt::format("sarcophagus_{}", chamber + 1), chamber, ground, MaterialKind::Prop, shape};
}

Piece urn(int chamber, const Vec3& ground) {
  return {fmt::format("item_urn_{}", chamber + 1), chamber, ground + up(0.4), MaterialKind::Item,
          lathe_shape(ground, {{0, 0.13}, {0.4, 0.28}, {0.6, 0.12}, {0.72, 0.17}}, 7)};
}

}  // namespace

void furnish(Plan& plan, Random& random) {
  std::size_t spawned = 0;
  for (int index = 0; index < std::ssize(plan.chambers); ++index) {
    Chamber& chamber = plan.chambers[index];
    hang_torches(plan, index, chamber);
    const auto gets = [&](double chance) { return random.chance(chance) && chamber.taken.size() < max_things; };
    const bool is_bare = chamber.pillars.empty() && chamber.taken.size() == chamber.tunnels.size();
    if (is_bare && chamber.radius > 2 * prop_ground_m && gets(prop_chance)) {
      const Vec3 ground = claim_ground(chamber, prop_ground_m, random);
      plan.pieces.push_back(sarcophagus(index, ground, random.uniform(0, full_turn)));
    }
    if (gets(index == 1 ? 1 : item_chance))
      plan.pieces.push_back(urn(index, claim_ground(chamber, item_ground_m, random)));
    if (index > 0 && gets(creature_chance)) {
      const Creature& creature = creatures[spawned++ % creatures.size()];
      plan.pieces.push_back({fmt::format("spawn_{}_{}", creature.word, index + 1), index,
                             claim_ground(chamber, creature.ground, random) + up(creature.height)});
    }
  }
}

}  // namespace levelproof::dungeon
