#include "generators/city/genome.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "level/input_error.h"

namespace levelproof::city {
namespace {

constexpr int digits_per_gene = 3;
constexpr int gene_values = 4096;

template <typename Gene>
constexpr int count_of = static_cast<int>(Gene::Count);

template <typename Gene>
constexpr int offset_of(Gene gene, int group) {
  return group * count_of<Gene> + static_cast<int>(gene);
}

constexpr int first_hill = count_of<CityGene>;
constexpr int first_item = first_hill + hill_count * count_of<HillGene>;
constexpr int genes_per_section = count_of<SectionGene> + props_per_section * count_of<PropGene>;

}  // namespace

Genome::Genome(int sections) : sections_(sections), genes_(first_of_section(0, sections)) {}

Genome Genome::drawn(int sections, Random& random) {
  Genome genome(sections);
  for (double& gene : genome.genes_) gene = static_cast<double>(random.below(gene_values)) / gene_values;
  return genome;
}

Genome Genome::from_text(int sections, std::string_view text) {
  Genome genome(sections);
  if (text.size() != digits_per_gene * genome.genes_.size()) {
    throw InputError(fmt::format("the genome has {} digits, but that of a city of this size has {}", text.size(),
                                 digits_per_gene * genome.genes_.size()));
  }
  const char* next = text.data();
  for (double& gene : genome.genes_) {
    unsigned value = 0;
    if (std::from_chars(next, next + digits_per_gene, value, 16).ptr != next + digits_per_gene)
      throw InputError("the genome must be hexadecimal digits");
    gene = static_cast<double>(value) / gene_values;
    next += digits_per_gene;
  }
  return genome;
}

std::string Genome::text() const {
  std::string text;
  for (const double gene : genes_) text += fmt::format("{:03x}", index_from_gene(gene, gene_values));
  return text;
}

int Genome::first_line() const { return first_item + item_count() * count_of<ItemGene>; }

int Genome::first_of_section(int column, int row) const {
  return first_line() + 2 * sections_ + (row * sections_ + column) * genes_per_section;
}

double Genome::of(CityGene gene) const { return genes_[offset_of(gene, 0)]; }
double Genome::of(HillGene gene, int hill) const { return genes_[first_hill + offset_of(gene, hill)]; }
double Genome::of(ItemGene gene, int item) const { return genes_[first_item + offset_of(gene, item)]; }
double Genome::of_column(int column) const { return genes_[first_line() + column]; }
double Genome::of_row(int row) const { return genes_[first_line() + sections_ + row]; }

double Genome::of(SectionGene gene, int column, int row) const {
  return genes_[first_of_section(column, row) + offset_of(gene, 0)];
}

double Genome::of(PropGene gene, int column, int row, int prop) const {
  return genes_[first_of_section(column, row) + count_of<SectionGene> + offset_of(gene, prop)];
}

void Genome::set(int index, double value) {
  genes_[index] = std::clamp(std::round(value * gene_values), 0.0, gene_values - 1.0) / gene_values;
}

}  // namespace levelproof::city
