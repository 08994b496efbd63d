// Names from a Markov chain over letters, in which each depends on the two before it.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "core/random.h"

namespace levelproof {

// Towns and villages of Britain, in lower case.
[[nodiscard]] std::span<const std::string_view> sample_names();

class NameChain {
 public:
  NameChain();

  // With a capital. It is none of the samples, and none that this chain has given before.
  [[nodiscard]] std::string next_name(Random& random);

 private:
  std::map<std::string, std::string> followers_;  // by pair of letters: each that followed it, as often as it did
  std::set<std::string> taken_;
};

}  // namespace levelproof
