// Figures are the named metrics that describe a city to the designer, to the agents and to a mix.
#pragma once

#include <map>
#include <span>
#include <string>

#include "generators/city/plan.h"

namespace levelproof::evolve {

// By name. One that could not be measured is left out.
using Figures = std::map<std::string, double>;

struct FigureSpec {
  const char* name;
  const char* label;
  const char* unit;
  double span;  // the typical spread among random cities, which makes different units comparable
};

// What can be read off the plan.
[[nodiscard]] std::span<const FigureSpec> plan_figure_specs();
// What the player agent measures.
[[nodiscard]] std::span<const FigureSpec> play_figure_specs();
[[nodiscard]] std::vector<FigureSpec> all_figure_specs();

[[nodiscard]] Figures figures_of(const city::Plan& plan);

// Rounds to the three decimals that are stored.
[[nodiscard]] Figures rounded_figures(Figures figures);

}  // namespace levelproof::evolve
