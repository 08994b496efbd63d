#pragma once

#include "reports/json/json_values.h"
#include "scenarios/balance.h"

namespace levelproof {

// Without the vantages, which have a file of their own.
[[nodiscard]] Json balance_json(const Balance& balance, const Frame& frame);
[[nodiscard]] Json vantage_json(const Vantage& vantage, const Frame& frame);

}  // namespace levelproof
