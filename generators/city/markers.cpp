// Places the teams' bases, spawns and goals, and the items.
#include "generators/city/plan.h"
#include "generators/shapes.h"

namespace levelproof::city {
namespace {

struct Team {
  const char* name;
  MaterialKind colour;
  CityGene base_row;
  CityGene goal_column;
  CityGene goal_row;
  bool is_eastern;
};

constexpr std::array teams{
    Team{"red", MaterialKind::Red, CityGene::RedRow, CityGene::RedGoalColumn, CityGene::RedGoalRow, false},
    Team{"blue", MaterialKind::Blue, CityGene::BlueRow, CityGene::BlueGoalColumn, CityGene::BlueGoalRow, true}};

struct ItemKind {
  const char* name;
  double value;
};

constexpr std::array item_kinds{ItemKind{"health", 1}, ItemKind{"ammo", 1}, ItemKind{"armour", 2},
                                ItemKind{"weapon", 3}};

constexpr double marker_height_m = 0.6;
constexpr double spawn_spacing_m = 2.5;
constexpr int spawns_per_row = 4;
// A goal lies within this fraction of the city's width from its team's edge.
constexpr double home_share = 0.3;

// Walls on three sides, which block every sightline to the other team's base. It is open towards the city's edge.
Model base_model(MaterialKind colour) {
  constexpr Plot court{.west = -7, .north = -6, .east = 7, .south = 2};
  constexpr double thickness_m = 0.5;
  Model model{.claims = {court}};
  model.add_box(colour, {court.west, court.south - thickness_m, court.east, court.south}, 0, high_wall_m);
  for (const double west : {court.west, court.east - thickness_m})
    model.add_box(colour, {west, court.north, west + thickness_m, court.south - thickness_m}, 0, high_wall_m);
  return model;
}

Model flag_model(MaterialKind colour) {
  Model model{.claims = {Plot::around(0, 0, 2, 2)}};
  model.add_shape(colour, lathe_shape({}, {{-marker_height_m, 0.5}, {0, 0.06}, {2.2, 0.06}}, 4));  // the pole
  model.add_box(colour, {-0.02, 0.06, 0.02, 1.2}, 1.4, 2.2);                                       // the cloth
  return model;
}

Model item_model() {
  Model model{.claims = {Plot::around(0, 0, 1, 1)}};
  model.add_box(MaterialKind::Item, Plot::around(0, 0, 0.5, 0.5), -0.2, 0.2);
  return model;
}

void reserve_for_marker(Plan& plan, Section& section, Use use) {
  section.use = use;
  section.has_marker = true;
  if (plan.settings.is_mirrored) plan.at(plan.sections_per_side() - 1 - section.column, section.row).use = use;
}

void place_base(Plan& plan, const Team& team) {
  const int column = team.is_eastern ? plan.sections_per_side() - 1 : 0;
  std::vector<int> rows;
  for (int row = 0; row < plan.sections_per_side(); ++row) {
    if (!plan.is_street(column, row)) rows.push_back(row);
  }
  Section& section = plan.at(column, rows[index_from_gene(plan.genome.of(team.base_row), std::ssize(rows))]);
  reserve_for_marker(plan, section, Use::Base);
  const Placement placement{.origin = section.centre, .quarter_turns = team.is_eastern ? 3 : 1};
  plan.add(section, {.stem = std::string("base_") + team.name, .role = Role::Wall, .model = base_model(team.colour)},
           placement);
  for (int spawn = 0; spawn < plan.settings.spawns; ++spawn) {
    const int spawn_row = spawn / spawns_per_row;
    const int in_row = std::min(spawns_per_row, plan.settings.spawns - spawn_row * spawns_per_row);
    const Vec3 place = Vec3{spawn % spawns_per_row - (in_row - 1) / 2.0, 0, -0.4 - spawn_row} * spawn_spacing_m;
    plan.add(section, {.stem = std::string("spawn_team_") + team.name}, {placement.of(place)});
  }
}

void place_goal(Plan& plan, const Team& team) {
  // The outermost column is the base's.
  const int columns = std::max(1, static_cast<int>(home_share * plan.sections_per_side()) - 1);
  const int inwards = 1 + index_from_gene(plan.genome.of(team.goal_column), columns);
  Section& section = plan.at(team.is_eastern ? plan.sections_per_side() - 1 - inwards : inwards,
                             index_from_gene(plan.genome.of(team.goal_row), plan.sections_per_side()));
  reserve_for_marker(plan, section, section.use == Use::Building ? Use::Plaza : section.use);
  plan.add(section,
           {.stem = std::string("goal_team_") + team.name, .model = flag_model(team.colour), .is_numbered = false},
           {section.centre + up(marker_height_m)});
}

// The section that the genes choose, or the next that has no marker yet.
Section& section_of_item(Plan& plan, int item) {
  const int columns = plan.settings.is_mirrored ? (plan.sections_per_side() + 1) / 2 : plan.sections_per_side();
  int index =
      index_from_gene(plan.genome.of(ItemGene::Row, item), plan.sections_per_side()) * plan.sections_per_side() +
      index_from_gene(plan.genome.of(ItemGene::Column, item), columns);
  while (plan.sections[index].has_marker || plan.is_mirror_image(plan.sections[index]))
    index = (index + 1) % static_cast<int>(plan.sections.size());
  return plan.sections[index];
}

Vec3 place_for_item(const Plan& plan, const Section& section) {
  if (section.building < 0) return section.centre;
  const std::vector<Vec3>& nooks = plan.pieces[section.building].model.nooks;
  if (!nooks.empty()) return nooks.back();
  // Buildings leave the corners of their section's level ground free. This is the one nearest to the city's centre.
  return section.centre +
         Vec3{section.centre.x < 0 ? 1.0 : -1.0, 0, section.centre.z < 0 ? 1.0 : -1.0} * (terrace_m / 2);
}

}  // namespace

void place_teams(Plan& plan) {
  for (const Team& team : teams) {
    if (team.is_eastern && plan.settings.is_mirrored) continue;
    place_base(plan, team);
    place_goal(plan, team);
  }
}

void place_items(Plan& plan) {
  const int count = plan.settings.is_mirrored ? (plan.genome.item_count() + 1) / 2 : plan.genome.item_count();
  for (int item = 0; item < count; ++item) {
    Section& section = section_of_item(plan, item);
    section.has_marker = true;
    const ItemKind& kind = item_kinds.at(index_from_gene(plan.genome.of(ItemGene::Kind, item), item_kinds.size()));
    plan.add(section,
             {.stem = std::string("item_") + kind.name,
              .model = item_model(),
              .extras = {.kind = kind.name, .value = kind.value}},
             {place_for_item(plan, section) + up(marker_height_m)});
  }
}

}  // namespace levelproof::city
