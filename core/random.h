// Generates random numbers with SplitMix64 (Steele, Lea and Flood, 2014). Unlike the standard library's distributions,
// it gives the same results on every platform.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace levelproof {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBULL;
    return mixed ^ (mixed >> 31U);
  }

  // Seeds with FNV-1a, because std::hash differs between platforms. Each `purpose` gives an independent stream.
  [[nodiscard]] static Random from_text(std::string_view seed, std::string_view purpose) {
    std::uint64_t hash = 0xCBF29CE484222325ULL;
    for (const std::string_view text : {purpose, std::string_view("\n"), seed}) {
      for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
    }
    return Random(hash);
  }

  template <typename Items>
  auto& pick(Items& items) {
    return items[below(static_cast<int>(items.size()))];
  }

  // The Fisher-Yates shuffle.
  template <typename Items>
  void shuffle(Items& items) {
    for (int i = static_cast<int>(items.size()); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

  // In [low, high).
  double uniform(double low, double high) { return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53; }
  // In [0, count).
  int below(int count) { return static_cast<int>(uniform(0, count)); }
  bool chance(double probability) { return uniform(0, 1) < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace levelproof
