#include "app/evolve/mix.h"

#include <fmt/format.h>

#include "core/text.h"

namespace levelproof::evolve {
namespace {

FigureSpec spec_named(std::string_view name, bool has_player) {
  const auto is_it = [&](const FigureSpec& spec) { return spec.name == name; };
  if (!has_player && std::ranges::any_of(play_figure_specs(), is_it))
    throw InputError(fmt::format("{} is measured by the player agent, which is left out", name));
  std::vector<std::string> names;
  for (const FigureSpec& spec : all_figure_specs()) {
    if (is_it(spec)) return spec;
    names.emplace_back(spec.name);
  }
  throw InputError(fmt::format("unknown figure '{}'; the figures are: {}", name, fmt::join(names, ", ")));
}

}  // namespace

Mix::Mix(const std::vector<std::string>& terms, bool has_player) {
  terms_.reserve(terms.size());
  for (const std::string& text : terms)
    terms_.push_back(with_error_context("--mix " + text, [&] { return term_of(text, has_player); }));
}

Mix::Term Mix::term_of(const std::string& text, bool has_player) {
  const std::vector<std::string_view> words = split(text, "=:");
  if (words.size() < 2 || words.size() > 3)
    throw InputError("expected FIGURE=AIM or FIGURE=AIM:WEIGHT, such as playability=max:2");
  const std::string_view aim = words[1];
  const std::optional<double> target = parse_number(aim);
  if (!target && aim != "max" && aim != "min") throw InputError("the aim must be max, min or a number");
  const double weight = words.size() == 3 ? parse_number(words[2]).value_or(0) : 1;
  if (weight <= 0) throw InputError("the weight must be a number above 0");
  return {spec_named(words[0], has_player), aim == "min" ? -1.0 : 1.0, target, weight};
}

double Mix::score_of(const Figures& figures) const {
  double sum = 0;
  double weights = 0;
  for (const Term& term : terms_) {
    if (!figures.contains(term.spec.name)) return -infinity;
    const double value = figures.at(term.spec.name);
    sum += term.weight * (term.target ? -std::abs(value - *term.target) : term.sign * value) / term.spec.span;
    weights += term.weight;
  }
  return sum / weights;
}

std::vector<std::string> Mix::figure_names() const {
  std::vector<std::string> names;
  names.reserve(terms_.size());
  for (const Term& term : terms_) names.emplace_back(term.spec.name);
  return names;
}

}  // namespace levelproof::evolve
