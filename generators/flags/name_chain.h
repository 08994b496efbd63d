// Invents place names with a Markov chain in which each letter depends on the two before it.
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

  // Returns a capitalised name that is not a sample and has not been returned before.
  [[nodiscard]] std::string next_name(Random& random);

 private:
  std::map<std::string, std::string> followers_;  // by letter pair: each next letter in the samples
  std::set<std::string> taken_;
};

}  // namespace levelproof
