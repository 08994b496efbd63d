// Implements `fit`, which writes the profile that matches a controller's results in the gym, and says how closely.
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/gym_results.h"
#include "app/files.h"
#include "core/text.h"
#include "formats/export.h"
#include "level/profile/profile_keys.h"
#include "level/profile/profile_toml.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

std::string player_setting(std::string_view key, const std::string& value) {
  return fmt::format("body.{}.{}={}", player_body, key, value);
}

std::map<std::string, std::string> changes_between(const Body& before, const Body& after) {
  std::map<std::string, std::string> changes;
  for (const BodyKey& key : body_keys) {
    if (before.*key.field != after.*key.field) changes[std::string(key.name)] = fmt::format("{}", after.*key.field);
  }
  if (before.rides_edges != after.rides_edges) changes["rides_edges"] = fmt::format("{}", after.rides_edges);
  return changes;
}

bool is_coarse(const gym::BodyFit& fit) {
  return std::ranges::any_of(fit.kinds, [](const gym::KindFit& kind) { return !kind.next.empty(); });
}

void write_next_gym(const std::string& file, const gym::BodyFit& fit) {
  if (!is_coarse(fit)) return remove_entry(file);
  std::map<std::string, std::string> rules;
  for (const gym::ObstacleRule& rule : gym::obstacle_rules()) rules[rule.rule] = "none";
  for (const gym::KindFit& kind : fit.kinds) {
    if (!kind.next.empty()) rules[kind.rule->rule] = fmt::format("{}", fmt::join(kind.next, ","));
  }
  const GeneratorRequest request{.kind = "gym", .seed = "1", .rules = Rules(rules), .body = as_simulated(fit.body)};
  write_with_folder(file, export_glb(generate(request).scene));
}

Json json_of_fit(const gym::BodyFit& fit, const std::map<std::string, std::string>& changes) {
  const auto or_null = [](const std::optional<double>& size) { return size ? Json(*size) : Json(); };
  Json json{{"format", 1}, {"is_coarse", is_coarse(fit)}, {"changed", Json::object()}};
  for (const auto& [key, value] : changes) json["changed"][key] = Json::parse(value);
  for (const gym::KindFit& kind : fit.kinds) {
    json["kinds"][std::string(kind.rule->name)] = {{"passed", or_null(kind.hardest_passed)},
                                                   {"failed", or_null(kind.easiest_failed)},
                                                   {"limit", rounded(kind.limit, 1e4)},
                                                   {"lanes", kind.lanes},
                                                   {"disagreements", kind.disagreements}};
  }
  return json;
}

std::string row_of_fit(const gym::KindFit& kind) {
  const auto sized = [&](const std::optional<double>& size) {
    return size ? format_number(*size) + (kind.rule->kind == gym::ObstacleKind::Slope ? " deg" : " m") : "none";
  };
  std::string match = "not bounded";
  if (kind.hardest_passed && kind.easiest_failed) {
    match = "within " +
            sized(std::max(std::abs(kind.limit - *kind.hardest_passed), std::abs(kind.limit - *kind.easiest_failed)));
  }
  if (!kind.disagreements.empty()) match += fmt::format("; differs at {}", fmt::join(kind.disagreements, ", "));
  return fmt::format("{:<16}{:<12}{:<12}{:<12}{}\n", kind.rule->name, sized(kind.hardest_passed),
                     sized(kind.easiest_failed), sized(kind.limit), match);
}

void print_body_fit(const Options& options, const gym::BodyFit& fit,
                    const std::map<std::string, std::string>& changes) {
  fmt::print("{:<16}{:<12}{:<12}{:<12}{}\n", "lanes", "passed", "failed", "profile", "match");
  std::ptrdiff_t lanes = 0;
  std::ptrdiff_t differing = 0;
  for (const gym::KindFit& kind : fit.kinds) {
    fmt::print("{}", row_of_fit(kind));
    lanes += kind.lanes;
    differing += std::ssize(kind.disagreements);
  }
  fmt::print("the profile agrees on {} of {}\n", lanes - differing, counted(lanes, "lane"));
  for (const auto& [key, value] : changes) fmt::print("fitted: {} = {}\n", key, value);
  fmt::print("profile: {}\n", printable(options.out));
  if (!is_coarse(fit)) return;
  if (options.next_gym.empty()) {
    fmt::print("for a closer match, add --next-gym FILE.glb, play that gym too, and add its lanes to the results\n");
  } else {
    fmt::print("for a closer match, play {} and add its lanes to the results\n", printable(options.next_gym));
  }
}

}  // namespace

ExitCode run_fit(const Options& options) {
  const GymResults results = with_error_context(options.results, [&] { return read_gym_results(options.results); });
  const std::string base = profile_source_of(options);
  (void)written_profile_of(options);
  std::vector<std::string> settings;
  std::set<std::string> measured;
  for (const auto& [key, value] : results.measured) {
    settings.push_back(player_setting(key, value));
    measured.insert(key);
  }
  const Body known = with_error_context(options.results, [&] { return load_profile(base, settings).player(); });
  const gym::BodyFit fit = gym::fit_body(known, results.lanes, measured);
  const std::map<std::string, std::string> changes = changes_between(known, fit.body);
  for (const auto& [key, value] : changes) settings.push_back(player_setting(key, value));
  with_error_context(options.results + ": no body has these results", [&] { (void)load_profile(base, settings); });

  write_with_folder(options.out, fmt::format("# Fitted to the results of {} in the gym.\n{}",
                                             printable(results.controller), profile_text_with(base, settings)));
  if (!options.next_gym.empty()) write_next_gym(options.next_gym, fit);
  if (options.json) {
    fmt::print("{}\n", json_text(json_of_fit(fit, changes)));
  } else {
    print_body_fit(options, fit, changes);
  }
  return ExitPass;
}

}  // namespace levelproof
