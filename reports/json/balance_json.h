// Writes the measurements of the `balance` check as JSON.
#pragma once

#include "reports/json/json_values.h"
#include "scenarios/balance.h"

namespace levelproof {

// Leaves out the viewpoints, which have a file of their own.
[[nodiscard]] Json balance_json(const Balance& balance, const Frame& frame);
[[nodiscard]] Json viewpoint_json(const Vantage& viewpoint, const Frame& frame);

}  // namespace levelproof
