// Collects a map with one symbol in each cell, as the text and CSV importers read it, and extrudes it into a scene.
#pragma once

#include <unordered_map>

#include "formats/tiles/text/grid_legend.h"

namespace levelproof {

class SymbolGrid {
 public:
  // `line` is its number in the file, for messages.
  void begin_row(int line) { rows_.push_back({cells_.size(), line}); }
  void add(std::string_view symbol);

  [[nodiscard]] std::set<std::string> symbols() const;

  // The profile's legend overrides this one. Short rows are padded with wall. An unknown symbol throws InputError.
  [[nodiscard]] Scene raise(const GridLegend& legend, const LevelSource& source) const;

 private:
  struct Row {
    std::size_t first_cell;
    int line;
  };

  [[nodiscard]] std::size_t end_of(std::size_t row) const {
    return row + 1 < rows_.size() ? rows_[row + 1].first_cell : cells_.size();
  }
  [[noreturn]] void refuse_symbol(std::uint16_t number) const;

  std::vector<std::string> symbols_;
  std::unordered_map<std::string, std::uint16_t> numbers_;
  std::vector<std::uint16_t> cells_;
  std::vector<Row> rows_;
};

// A map's rows without leading and trailing blank lines, and the line number of the first.
struct MapLines {
  std::vector<std::string_view> lines;
  int first_number = 1;
};
[[nodiscard]] MapLines map_lines_of(std::string_view text);

[[nodiscard]] bool is_moving_ai_map(std::string_view text);

}  // namespace levelproof
