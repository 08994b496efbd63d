// A Mix is the objective function of `evolve --auto`: a weighted mean of figures.
#pragma once

#include <optional>

#include "app/evolve/figures.h"

namespace levelproof::evolve {

class Mix {
 public:
  // Each term is FIGURE=AIM or FIGURE=AIM:WEIGHT, where the aim is `max`, `min` or a number. Throws InputError.
  Mix(const std::vector<std::string>& terms, bool has_player);

  // The weighted mean of the terms, each in spans of its figure. Minus infinity if a figure was not measured.
  [[nodiscard]] double score_of(const Figures& figures) const;
  [[nodiscard]] std::vector<std::string> figure_names() const;

 private:
  struct Term {
    FigureSpec spec;
    double sign = 1;  // where there is no target
    std::optional<double> target{};
    double weight = 1;
  };

  [[nodiscard]] static Term term_of(const std::string& text, bool has_player);

  std::vector<Term> terms_;
};

}  // namespace levelproof::evolve
