// Records which pairs of points see each other, as a bit matrix.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/visibility/sightlines.h"

namespace levelproof {

// Of the points that one point is connected to, by any number of sightlines.
struct Depths {
  int others = 0;
  std::int64_t total = 0;  // the sum of the fewest hops to each
};

class VisibilityGraph {
 public:
  VisibilityGraph(const Sightlines& lines, std::span<const Vec3> eyes, int threads);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool sees(int a, int b) const { return (row(a)[b / word_bits] >> (b % word_bits) & 1U) != 0; }
  [[nodiscard]] int connectivity(int point) const { return count_of(row(point)); }
  [[nodiscard]] Depths depths_from(int point) const;

  template <typename Visit>
  void for_each_seen(int point, const Visit& visit) const {
    for_each_bit(row(point), visit);
  }

 private:
  using Word = std::uint64_t;
  static constexpr int word_bits = 64;

  template <typename Visit>
  static void for_each_bit(std::span<const Word> bits, const Visit& visit) {
    for (int index = 0; index < std::ssize(bits); ++index) {
      for (Word word = bits[index]; word != 0; word &= word - 1) visit(index * word_bits + std::countr_zero(word));
    }
  }
  static void set(std::span<Word> bits, int index) { bits[index / word_bits] |= Word{1} << (index % word_bits); }
  [[nodiscard]] static int count_of(std::span<const Word> bits);
  [[nodiscard]] std::span<const Word> row(int point) const { return std::span(bits_).subspan(point * words_, words_); }
  [[nodiscard]] std::span<Word> row(int point) { return std::span(bits_).subspan(point * words_, words_); }

  int size_;
  std::size_t words_;  // in a row
  std::vector<Word> bits_;
};

}  // namespace levelproof
