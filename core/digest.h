// Hashes values with 64-bit FNV-1a. Unlike std::hash, it gives the same result on every platform and byte order.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "level/geometry.h"

namespace levelproof {

class Digest {
 public:
  void add_word(std::uint64_t word) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(static_cast<unsigned char>(word >> shift));
  }
  // Adding zero turns -0 into 0.
  void add(double number) { add_word(std::bit_cast<std::uint64_t>(number + 0.0)); }
  void add(const Vec3& point) {
    for (const double number : {point.x, point.y, point.z}) add(number);
  }
  void add(std::string_view text) {
    add_word(text.size());
    for (const char byte : text) add_byte(static_cast<unsigned char>(byte));
  }

  [[nodiscard]] std::uint64_t value() const { return hash_; }

 private:
  void add_byte(unsigned char byte) { hash_ = (hash_ ^ byte) * 0x100000001B3ULL; }

  std::uint64_t hash_ = 0xCBF29CE484222325ULL;
};

}  // namespace levelproof
