// Puts boulders, bushes, items and enemies wherever white noise passes their thresholds.
#include "generators/recipes/noise.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr double steepest_deg = 25;

// A boulder's sides are too steep to stand on, and it is wide enough to hide behind.
void add_boulder(Draft& draft, const Vec3& foot, Random& random) {
  const double radius = random.uniform(0.9, 1.15);
  const double height = random.uniform(1.7, 2.3);
  const std::vector<Ring> rings{{-0.8, radius}, {0.65 * height, 0.92 * radius}, {height, 0.55 * radius}};
  const int sides = 5 + random.below(3);
  draft.add_mesh(draft.numbered("boulder"), "prop", lathe_shape(foot, rings, sides, random.uniform(0, full_turn)),
                 MaterialKind::Boulder);
}

void add_bush(Draft& draft, const Vec3& foot, Random& random) {
  const double size = random.uniform(0.9, 1.3);
  const std::vector<Ring> rings{{-0.5, 0.7 * size}, {0.7 * size, size}, {1.3 * size, 0.45 * size}};
  draft.add_mesh(draft.numbered("nocol_bush"), "prop", lathe_shape(foot, rings, 6, random.uniform(0, full_turn)),
                 MaterialKind::Bush);
}

void add_item(Draft& draft, const Vec3& foot, Random& /*random*/) {
  draft.add_node(draft.numbered("item"), "", foot + up(marker_lift_m));
}

void add_enemy(Draft& draft, const Vec3& foot, Random& /*random*/) {
  draft.add_node(draft.numbered("spawn_enemy"), "", foot + up(marker_lift_m));
}

constexpr std::array<std::pair<const char*, void (*)(Draft&, const Vec3&, Random&)>, 4> scattered_kinds{
    {{"boulders", add_boulder}, {"bushes", add_bush}, {"items", add_item}, {"enemies", add_enemy}}};

// Objects stand in the middle of their plots, which is a vertex of the ground if a plot is an even number of cells.
void populate(Draft& draft, const StageSettings& settings, Random& random) {
  const std::uint64_t seed = random.next();
  const HeightField& relief = draft.ground();
  for (const Plot& plot : draft.free_plots()) {
    const Facet& facet = relief.facet_at(plot.centre);
    if (!draft.is_open(facet.cell) || facet.finish == MaterialKind::Seabed || relief.slope_of(facet) > steepest_deg)
      continue;
    Random own = random_at(seed, plot.x, plot.z);
    double noise = own.uniform(0, hectare_m2 / square(draft.plot_size()));
    for (const auto& [name, add] : scattered_kinds) {
      noise -= settings.number(name);
      if (noise >= 0) continue;
      add(draft, draft.on_ground(plot.centre), own);
      draft.take_plots(plot.centre, 0);
      break;
    }
  }
}

}  // namespace

StageKind population_stage() {
  return {"population",
          "puts things on gentle ground wherever white noise passes their thresholds",
          {number_parameter("boulders", 20, 0, 625, "on a hectare"),
           number_parameter("bushes", 20, 0, 625, "on a hectare"), number_parameter("items", 2, 0, 625, "on a hectare"),
           number_parameter("enemies", 0, 0, 625, "`spawn_enemy` markers on a hectare")},
          populate,
          Scope::Local};
}

}  // namespace levelproof::stages
