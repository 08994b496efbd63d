#include "app/evolve/agents/novelty_agent.h"

#include <numeric>

namespace levelproof::evolve {
namespace {

constexpr std::size_t neighbours = 3;
constexpr int cities_drawn = 8;

double distance_between(const Figures& a, const Figures& b) {
  double sum = 0;
  for (const FigureSpec& spec : plan_figure_specs()) sum += square((a.at(spec.name) - b.at(spec.name)) / spec.span);
  return std::sqrt(sum);
}

}  // namespace

double novelty_of(const Figures& figures, const History& history) {
  std::vector<double> distances;
  for (const Generation& generation : history) {
    for (const Candidate& map : generation.maps) {
      // These were counted when they were new.
      if (map.origin == Origin::Parent || map.origin == Origin::Kept) continue;
      distances.push_back(distance_between(figures, map.figures));
    }
  }
  std::ranges::sort(distances);
  distances.resize(std::min(distances.size(), neighbours));
  return std::accumulate(distances.begin(), distances.end(), 0.0) / neighbours;
}

city::Genome novel_genome(const city::Settings& settings, const History& history, Random& random) {
  std::optional<city::Genome> best;
  double most = 0;
  for (int i = 0; i < cities_drawn; ++i) {
    city::Genome genome = city::Genome::drawn(settings.sections(), random);
    const double novelty = novelty_of(figures_of(city::plan_of(settings, genome)), history);
    if (best && novelty <= most) continue;
    best = std::move(genome);
    most = novelty;
  }
  return *best;
}

}  // namespace levelproof::evolve
