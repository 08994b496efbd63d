#include "app/commands/gym_results.h"

#include <fmt/core.h>

#include <utility>

#include "core/csv.h"
#include "core/lists.h"
#include "core/text.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int gym_results_format = 1;

void read_lanes_and_body(const Json& json, GymResults& results) {
  if (!json.is_object() || !json.contains("lanes") || !json["lanes"].is_object())
    throw InputError(R"(expected {"lanes": {"goal_step_30cm": true, ...}})");
  if (json.value("format", gym_results_format) != gym_results_format)
    throw InputError(fmt::format("its format is not {}; it needs a newer levelproof", gym_results_format));
  results.controller = json.value("controller", results.controller);
  for (const auto& lane : json["lanes"].items()) {
    if (!lane.value().is_boolean()) throw InputError(fmt::format("lanes: '{}' must be true or false", lane.key()));
    gym::add_result(results.lanes, lane.key(), lane.value().get<bool>());
  }
  if (!json.contains("body")) return;
  if (!json["body"].is_object()) throw InputError(R"("body" must be like {"speed": 5})");
  for (const auto& key : json["body"].items()) {
    if (key.value().is_structured()) throw InputError(fmt::format("body: '{}' must be a single value", key.key()));
    results.measured[key.key()] = key.value().is_null() ? "inf" : json_text(key.value());
  }
}

std::optional<bool> outcome_in(const std::string& field) {
  const std::string word = lower_case(field);
  if (has<std::string>({"yes", "true", "1", "y", "pass", "passed"}, word)) return true;
  if (has<std::string>({"no", "false", "0", "n", "fail", "failed"}, word)) return false;
  return std::nullopt;
}

// A lane with nothing beside it was not played.
void read_lane_rows(std::string_view text, GymResults& results) {
  int number = 0;
  bool may_be_header = true;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::size_t separator = line.find_first_of(",;\t");
    std::vector<std::string> fields = csv_fields_of(line, separator == std::string_view::npos ? ',' : line[separator]);
    fields.resize(2);
    if (outcome_in(fields[0])) std::swap(fields[0], fields[1]);
    if (line.starts_with('#') || (separator != std::string_view::npos && fields[1].empty()) || fields[0].empty())
      continue;
    const std::optional<bool> has_passed = outcome_in(fields[1]);
    if (std::exchange(may_be_header, false) && fields[0].find_first_of("0123456789") == std::string::npos) continue;
    with_error_context(fmt::format("line {}", number), [&] {
      if (!has_passed) throw InputError("expected a lane and yes or no, as in goal_step_30cm,yes");
      gym::add_result(results.lanes, fields[0], *has_passed);
    });
  }
}

}  // namespace

GymResults read_gym_results(const std::filesystem::path& file) {
  const std::string text = decode_text(read_bytes(file));
  GymResults results{.controller = file.filename().string()};
  if (lower_case(file.extension().string()) != ".json") {
    read_lane_rows(text, results);
  } else {
    try {
      read_lanes_and_body(Json::parse(text), results);
    } catch (const Json::exception& error) {
      throw InputError(error.what());
    }
  }
  if (results.lanes.empty()) throw InputError("it has no lane's result");
  return results;
}

}  // namespace levelproof
