#include "scenarios/creatures/layers.h"

namespace levelproof {

void add_creature_layers(const Population& population, CheckResult& output) {
  for (const Species& species : population.species()) {
    if (!species.nav_grid || species.nav_grid->nodes().empty()) continue;
    const NavGrid& nav_grid = *species.nav_grid;
    const bool flies = species.environment.body.moves == Locomotion::Fly;
    GroundLayer layer{.measure = "clearance", .subject = species.name, .is_whole = nav_grid.is_whole()};
    layer.squares.reserve(nav_grid.nodes().size());
    for (const NavNode& node : nav_grid.nodes()) {
      // A flier's node hangs in the air, and is shown on the floor below if there is one.
      const Vec3 floor = flies && std::isfinite(node.free.low) ? horizontal(node.feet) + up(node.free.low) : node.feet;
      layer.squares.push_back({floor, static_cast<float>(nav_grid.pitch()), static_cast<float>(node.clearance)});
    }
    output.ground_layers.push_back(std::move(layer));
  }
}

}  // namespace levelproof
