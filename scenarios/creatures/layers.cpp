#include "scenarios/creatures/layers.h"

namespace levelproof {

void add_creature_layers(const Stage& stage, Report& report) {
  for (const Species& species : stage.species()) {
    if (!species.chart || species.chart->spots().empty()) continue;
    const Chart& chart = *species.chart;
    const bool flies = species.habitat.body.moves == Locomotion::Fly;
    GroundLayer layer{.measure = "clearance", .subject = species.name, .is_whole = chart.is_whole()};
    layer.squares.reserve(chart.spots().size());
    for (const Spot& spot : chart.spots()) {
      // A flier's spot hangs in the air, and is shown on the floor below if there is one.
      const Vec3 floor = flies && std::isfinite(spot.free.low) ? horizontal(spot.feet) + up(spot.free.low) : spot.feet;
      layer.squares.push_back({floor, static_cast<float>(chart.pitch()), static_cast<float>(spot.clearance)});
    }
    report.layers.ground.push_back(std::move(layer));
  }
}

}  // namespace levelproof
