// Which obstacles a gym has.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "generators/generator.h"

namespace levelproof::gym {

enum class Trial : std::uint8_t { Step, Door, Headroom, Ledge, Slope, Gap };

struct Bay {
  Trial trial;
  std::string_view name;
  std::vector<double> sizes;  // m, or degrees for a slope; one for each lane, smallest first
};

[[nodiscard]] std::vector<RuleSpec> rule_specs();

// Those that have a lane. Throws InputError.
[[nodiscard]] std::vector<Bay> plan_bays(const Rules& rules, const Body& body);

}  // namespace levelproof::gym
