// Puts a prefab on each lot, and walls across some of the alleys between them.
#include "core/disjoint_sets.h"
#include "generators/city/plan.h"
#include "generators/city/prefabs.h"

namespace levelproof::city {
namespace {

constexpr double max_closed_alleys = 0.9;
// The distance from a building's corner to an alley wall that ends on that building.
constexpr double wall_inset_m = 0.5;
constexpr double longest_wall_m = 14;

const Prefab& prefab_of(const Plan& plan, const Section& section) {
  const double industry = std::lerp(0.1, 0.8, plan.genome.of(CityGene::Industry));
  const auto weight = [&](const Prefab& prefab) {
    return prefab.frequency * (prefab.is_industrial ? industry : 1 - industry);
  };
  double remaining = 0;
  for (const Prefab& prefab : prefabs()) remaining += weight(prefab);
  remaining *= plan.gene(SectionGene::Kind, section);
  for (const Prefab& prefab : prefabs()) {
    remaining -= weight(prefab);
    if (remaining < 0) return prefab;
  }
  return prefabs().back();
}

// Turns the building to face a street, if there is one beside it.
int quarter_turns_of(const Plan& plan, const Section& section) {
  const int preferred = index_from_gene(plan.gene(SectionGene::Turn, section), 4);
  for (int more = 0; more < 4; ++more) {
    const int turns = (preferred + more) % 4;
    const Vec3 ahead = Placement{{}, turns}.of(Vec3{0, 0, 1});
    if (plan.is_street(section.column + static_cast<int>(ahead.x), section.row + static_cast<int>(ahead.z)))
      return turns;
  }
  return preferred;
}

void raise_building(Plan& plan, Section& section) {
  const Prefab& prefab = prefab_of(plan, section);
  const double tallness = std::lerp(plan.gene(SectionGene::Height, section), plan.genome.of(CityGene::Height), 0.6);
  Model model = prefab.build({tallness, plan.gene(SectionGene::Inside, section) < plan.settings.interiors});
  const Box bounds = model.bounds();
  const auto slide = [&](SectionGene gene, double low, double high) {
    return std::round(2 * std::lerp(-lot_m / 2 - low, lot_m / 2 - high, plan.gene(gene, section))) / 2;
  };
  Placement placement{section.centre, quarter_turns_of(plan, section)};
  placement.origin = placement.of(Vec3{slide(SectionGene::Slide, bounds.min.x, bounds.max.x), 0,
                                       slide(SectionGene::Setback, bounds.min.z, bounds.max.z)});
  section.building = static_cast<int>(plan.pieces.size());
  plan.add(section, {.stem = std::string("building_") + prefab.name, .role = Role::Building, .model = std::move(model)},
           placement);
}

// The shortest wall from one building to its neighbour in the east, or in the south, that blocks no door.
std::optional<Plot> wall_between(const Plan& plan, const Section& first, const Section& second) {
  // Turned so that the neighbour lies in the east.
  const Placement turn{{}, second.row > first.row ? 1 : 0};
  const Placement turn_back{{}, (4 - turn.quarter_turns) % 4};
  std::optional<Plot> best;
  double shortest = longest_wall_m;
  for (const Plot& own : plan.pieces[first.building].model.walls) {
    for (const Plot& other : plan.pieces[second.building].model.walls) {
      const Plot from = turn.of(own);
      const Plot to = turn.of(other);
      const Plot gap{from.east, std::max(from.north, to.north) + wall_inset_m, to.west,
                     std::min(from.south, to.south) - wall_inset_m};
      if (gap.depth() < wall_thickness_m || gap.width() >= shortest) continue;
      for (const double north : {gap.north, gap.south - wall_thickness_m}) {
        // The wall's ends are left out of the test, because they are meant to touch the buildings.
        const double end = clearance_m + wall_thickness_m;
        if (!plan.is_free(first, turn_back.of(Plot{gap.west + end, north, gap.east - end, north + wall_thickness_m})))
          continue;
        best = turn_back.of(Plot{gap.west, north, gap.east, north + wall_thickness_m});
        shortest = gap.width();
      }
    }
  }
  return best;
}

bool close_alley(Plan& plan, Section& first, const Section& second) {
  const std::optional<Plot> wall = wall_between(plan, first, second);
  if (!wall) return false;
  const Vec3 origin = wall->centre() + up(std::min(first.centre.y, second.centre.y));
  const Plot plot = Plot::around(0, 0, wall->width(), wall->depth());
  Model model{.claims = {plot}};
  model.add_box(MaterialKind::Concrete, plot, 0, high_wall_m + std::abs(first.centre.y - second.centre.y));
  plan.add(first, {.stem = "alley_wall", .role = Role::Wall, .model = std::move(model)}, {origin});
  return true;
}

}  // namespace

void raise_buildings(Plan& plan) {
  for (Section& section : plan.sections) {
    if (section.use == Use::Building && !plan.is_mirror_image(section)) raise_building(plan, section);
  }
}

// Buildings and walls never form a ring, so no ground is shut in.
void close_alleys(Plan& plan) {
  DisjointSets joined(static_cast<int>(plan.pieces.size()));
  const double closed = max_closed_alleys * plan.genome.of(CityGene::ClosedAlleys);
  for (Section& section : plan.sections) {
    for (const SectionGene direction : {SectionGene::East, SectionGene::South}) {
      const int column = section.column + (direction == SectionGene::East ? 1 : 0);
      const int row = section.row + (direction == SectionGene::South ? 1 : 0);
      if (section.building < 0 || !plan.has(column, row) || plan.gene(direction, section) >= closed) continue;
      const Section& other = plan.at(column, row);
      if (other.building < 0 || joined.find(section.building) == joined.find(other.building)) continue;
      if (close_alley(plan, section, other)) joined.join(section.building, other.building);
    }
  }
}

}  // namespace levelproof::city
