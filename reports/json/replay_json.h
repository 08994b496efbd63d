// Writes and reads the parts of report.json that a replay needs. Their numbers are exact, and in the level's space.
#pragma once

#include "reports/json/json_values.h"
#include "scenarios/report.h"

namespace levelproof {

[[nodiscard]] Json inputs_json(const CheckInputs& inputs, const Frame& frame);
// The player's run to the finding. Null if it has no controls.
[[nodiscard]] Json run_json(const Finding& finding);

// The readers throw InputError, or Json::exception for a member that is missing or of the wrong type.
void read_inputs(const Json& json, Report& report);
// It needs the report's inputs. Each leg gets only its first and last point.
void read_run(const Json& json, const Report& report, Finding& finding);
[[nodiscard]] Vec3 read_point(const Json& json);

}  // namespace levelproof
