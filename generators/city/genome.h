// A genome is the list of real numbers that determines a city. `evolve` crosses and mutates genomes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.h"

namespace levelproof::city {

// The order of the genes is a stored format: a genome in a file must give the same city for ever.
enum class CityGene : std::uint8_t {
  Streets,
  Buildings,
  Height,
  Props,
  Green,
  Industry,
  ClosedAlleys,
  RedRow,
  RedGoalColumn,
  RedGoalRow,
  BlueRow,
  BlueGoalColumn,
  BlueGoalRow,
  Count
};
enum class HillGene : std::uint8_t { X, Z, Radius, Count };
enum class ItemGene : std::uint8_t { Column, Row, Kind, Count };
enum class SectionGene : std::uint8_t { Use, Kind, Height, Turn, Slide, Setback, Inside, East, South, Count };
enum class PropGene : std::uint8_t { What, Where, Count };

inline constexpr int hill_count = 3;
inline constexpr int props_per_section = 8;

// Maps a gene to an index from 0 to `count` - 1.
[[nodiscard]] inline int index_from_gene(double gene, int count) { return static_cast<int>(gene * count); }

// Each gene lies in [0, 1), and is a multiple of 1/4096, so that its text is exact.
class Genome {
 public:
  // A random genome for a city of `sections` by `sections`.
  [[nodiscard]] static Genome drawn(int sections, Random& random);
  // Throws InputError.
  [[nodiscard]] static Genome from_text(int sections, std::string_view text);
  // Three hexadecimal digits a gene.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] int sections() const { return sections_; }
  [[nodiscard]] int item_count() const { return 2 + sections_ / 2; }

  [[nodiscard]] double of(CityGene gene) const;
  [[nodiscard]] double of(HillGene gene, int hill) const;
  [[nodiscard]] double of(ItemGene gene, int item) const;
  [[nodiscard]] double of(SectionGene gene, int column, int row) const;
  [[nodiscard]] double of(PropGene gene, int column, int row, int prop) const;
  // The score of a column or row of sections. Those that score highest become streets.
  [[nodiscard]] double of_column(int column) const;
  [[nodiscard]] double of_row(int row) const;

  [[nodiscard]] const std::vector<double>& genes() const { return genes_; }
  // The index of a section's first gene. The genes of the whole city come first, then the sections' genes, row by row.
  [[nodiscard]] int first_of_section(int column, int row) const;
  // Rounds to the nearest value that a gene can have.
  void set(int index, double value);

  friend bool operator==(const Genome&, const Genome&) = default;

 private:
  explicit Genome(int sections);
  [[nodiscard]] int first_line() const;

  int sections_;
  std::vector<double> genes_;
};

}  // namespace levelproof::city
