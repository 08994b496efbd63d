#include "app/evolve/breeding.h"

#include <cmath>

namespace levelproof::evolve {
namespace {

// A gene of the whole city is moved a little, because it is a quantity or a position. A section's gene is redrawn.
constexpr double city_mutation_chance = 0.2;
constexpr double max_city_step = 0.3;
constexpr double section_mutation_chance = 0.05;

// Picks a range of rows or columns: at least half of them, and never all.
std::pair<int, int> some_lines(int sections, Random& random) {
  const int count = sections - 1 - random.below(sections / 2);
  const int first = random.below(sections - count + 1);
  return {first, first + count};
}

// Clamping would pile genes up at the ends of their range.
double reflected(double gene) { return 1 - std::abs(1 - std::abs(gene)); }

}  // namespace

city::Genome crossed(const city::Genome& first, const city::Genome& second, Random& random) {
  const bool is_swapped = random.chance(0.5);
  city::Genome child = is_swapped ? second : first;
  const std::vector<double>& donor = (is_swapped ? first : second).genes();
  for (int gene = 0; gene < child.first_of_section(0, 0); ++gene) {
    if (random.chance(0.5)) child.set(gene, donor[gene]);
  }
  const auto [west, east] = some_lines(child.sections(), random);
  const auto [north, south] = some_lines(child.sections(), random);
  for (int row = north; row < south; ++row) {
    for (int gene = child.first_of_section(west, row); gene < child.first_of_section(east, row); ++gene)
      child.set(gene, donor[gene]);
  }
  return child;
}

city::Genome mutated(city::Genome genome, Random& random) {
  const int first_section = genome.first_of_section(0, 0);
  for (int gene = 0; gene < first_section; ++gene) {
    if (!random.chance(city_mutation_chance)) continue;
    const double forth = random.uniform(0, max_city_step);
    const double back = random.uniform(0, max_city_step);
    genome.set(gene, reflected(genome.genes()[gene] + forth - back));
  }
  for (int gene = first_section; gene < std::ssize(genome.genes()); ++gene) {
    if (random.chance(section_mutation_chance)) genome.set(gene, random.uniform(0, 1));
  }
  return genome;
}

}  // namespace levelproof::evolve
