// Scores how well a map plays, by the `balance` check and its bots. It learns nothing from people's play.
#pragma once

#include "app/evolve/figures.h"
#include "scenarios/report.h"

namespace levelproof::evolve {

// The figures that play_figure_specs() lists. A map on which the teams could not play has only a playability, of 0.
[[nodiscard]] Figures play_figures_of(const Report& report);

}  // namespace levelproof::evolve
