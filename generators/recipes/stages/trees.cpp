// Scatters L-system trees, by a density for each material.
#include "generators/recipes/noise.h"
#include "generators/recipes/stage.h"
#include "generators/recipes/tree.h"
#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr double min_scale = 0.85;
constexpr double max_scale = 1.25;

void plant_trees(Draft& draft, const StageSettings& settings, Random& random) {
  const std::map<MaterialKind, double> densities{{MaterialKind::Sand, settings.number("sand")},
                                                 {MaterialKind::Grass, settings.number("grass")},
                                                 {MaterialKind::Forest, settings.number("forest")},
                                                 {MaterialKind::Rock, settings.number("rock")},
                                                 {MaterialKind::Snow, settings.number("snow")}};
  const std::uint64_t seed = random.next();
  std::vector<TreeModel> models(settings.count("variants"));
  for (TreeModel& model : models)
    model = grow_tree(std::max(1, settings.count("rewritings") - draft.detail.value_or(0)), Random(random.next()));
  const HeightField& relief = draft.ground();
  const double jitter = settings.number("jitter");
  for (const Plot& plot : draft.free_plots()) {
    Random own = random_at(seed, plot.x, plot.z);
    const Vec3 foot = draft.on_ground(plot.centre + Vec3{own.uniform(-1, 1), 0, own.uniform(-1, 1)} * jitter);
    const Facet& facet = relief.facet_at(foot);
    if (!densities.contains(facet.finish) || !draft.is_open(facet.cell) ||
        !own.chance(densities.at(facet.finish) * square(draft.plot_size()) / hectare_m2))
      continue;
    draft.take_plots(plot.centre, 0);
    const TreeModel& model = own.pick(models);
    const double bearing = own.uniform(0, full_turn);
    const double scale = own.uniform(min_scale, max_scale);
    const std::string name = draft.numbered("tree");
    const int tree = draft.add_node(name, "prop", foot);
    draft.add_part(tree, placed_shape(model.trunk, foot, bearing, scale), MaterialKind::Bark);
    const int crown = draft.add_node("nocol_crown_of_" + name, "", foot, tree);
    draft.add_part(crown, placed_shape(model.branches, foot, bearing, scale), MaterialKind::Bark);
    draft.add_part(crown, placed_shape(model.leaves, foot, bearing, scale),
                   facet.finish == MaterialKind::Grass || facet.finish == MaterialKind::Sand ? MaterialKind::Leaves
                                                                                             : MaterialKind::Needles);
  }
}

}  // namespace

StageKind trees_stage() {
  return {
      "trees",
      "scatters L-system trees, at most one on each plot of 4 m",
      {number_parameter("sand", 0, 0, 625, "trees on a hectare of sand"),
       number_parameter("grass", 20, 0, 625, "of grass"), number_parameter("forest", 120, 0, 625, "of forest floor"),
       number_parameter("rock", 0, 0, 625, "of rock"), number_parameter("snow", 10, 0, 625, "of snow"),
       count_parameter("rewritings", 3, 1, 5, "of the L-system; one fewer for each level of detail"),
       count_parameter("variants", 6, 1, 100, "different trees"),
       number_parameter("jitter", 0.9, 0, 1, "metres that a tree may stand off the middle of its plot")},
      plant_trees,
      Scope::Local};
}

}  // namespace levelproof::stages
