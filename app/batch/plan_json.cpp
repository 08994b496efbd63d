#include "app/batch/plan_json.h"

#include <fmt/format.h>

#include "core/text.h"
#include "level/profile/profile_json.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

constexpr int batch_format = 1;
constexpr std::size_t max_differences_named = 4;

// Calls `visit` with the key and the field of each option that a level's result depends on.
template <typename SomeOptions, typename Visit>
void for_each_setting(SomeOptions& options, const Visit& visit) {
  visit("gen", options.batch.generator);
  visit("gen-cmd", options.batch.command);
  visit("label", options.batch.label);
  visit("twice", options.batch.twice);
  visit("timeout", options.batch.timeout_s);
  visit("memory", options.batch.memory_mb);
  visit("rules", options.overrides);
  visit("fault", options.fault);
  visit("only", options.only);
  visit("skip", options.skip);
  visit("scale", options.scale);
  visit("up", options.up_axis);
  visit("spawn", options.spawns);
  visit("goal", options.goals);
}

Json json_of(const BatchSettings& settings) {
  Json json{{"version", settings.version}};
  for_each_setting(settings.options, [&](const char* key, const auto& value) { json[key] = value; });
  json["profile"] = Json::parse(settings.profile);
  return json;
}

BatchSettings settings_in(const Json& json) {
  BatchSettings settings{.version = json.at("version"), .profile = json_text(json.at("profile"), -1)};
  for_each_setting(settings.options, [&](const char* key, auto& value) { json.at(key).get_to(value); });
  return settings;
}

template <typename Read>
auto parsed(const std::string& text, const Read& read) {
  try {
    return read(Json::parse(text));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("it is damaged, or not from a batch ({})", error.what()));
  }
}

BatchPlan plan_in(const Json& json) {
  if (json.at("format") != batch_format)
    throw InputError(fmt::format("it has format {}, which needs a newer levelproof", json_text(json.at("format"))));
  BatchPlan plan{.id = json.at("id"),
                 .settings = settings_in(json.at("settings")),
                 .shard = json.at("shard"),
                 .shards = json.at("shards"),
                 .policy = json.at("policy")};
  json.at("names").get_to(plan.names);
  json.at("digests").get_to(plan.digests);
  json.at("check_options").get_to(plan.check_options);
  if (plan.shard < 0 || plan.shard >= plan.shards || plan.names.empty())
    throw InputError("it is damaged: it has no levels, or its shard does not exist");
  return plan;
}

// Flattens the JSON into values by dotted key. A list of plain values counts as one value.
std::map<std::string, std::string> leaves_of(const Json& root) {
  std::map<std::string, std::string> leaves;
  std::vector<std::pair<std::string, const Json*>> open{{"", &root}};
  while (!open.empty()) {
    const auto [path, json] = open.back();
    open.pop_back();
    if (!json->is_object() && !(json->is_array() && !json->empty() && json->front().is_object())) {
      leaves[path] = json_text(*json, -1);
      continue;
    }
    const std::string prefix = path.empty() || path == "profile" ? "" : path + '.';
    for (const auto& item : json->items()) open.emplace_back(prefix + item.key(), &item.value());
  }
  return leaves;
}

void compare_settings(const BatchSettings& expected, const BatchSettings& found,
                      std::vector<std::string>& differences) {
  std::map<std::string, std::string> wanted = leaves_of(json_of(expected));
  std::map<std::string, std::string> given = leaves_of(json_of(found));
  for (const auto& entry : wanted) given.try_emplace(entry.first, "unset");
  for (const auto& [key, value] : given) {
    const std::string& other = wanted.try_emplace(key, "unset").first->second;
    if (value != other) differences.push_back(fmt::format("{} is {}, not {}", key, value, other));
  }
}

void compare_levels(const BatchPlan& expected, const BatchPlan& found, std::vector<std::string>& differences) {
  if (found.names.size() != expected.names.size()) {
    differences.push_back(fmt::format("there are {} levels, not {}", found.names.size(), expected.names.size()));
  } else if (const auto [one, other] = std::ranges::mismatch(found.names, expected.names); one != found.names.end()) {
    differences.push_back(fmt::format("level {} is '{}', not '{}'", one - found.names.begin() + 1, *one, *other));
  } else if (found.digests != expected.digests) {
    const auto index = std::ranges::mismatch(found.digests, expected.digests).in1 - found.digests.begin();
    differences.push_back(fmt::format("{} has changed", found.names[std::min(index, std::ssize(found.names) - 1)]));
  }
}

}  // namespace

BatchSettings settings_of(const Options& options, const Profile& profile) {
  BatchSettings settings{LEVELPROOF_VERSION, options, json_text(write_profile(profile), -1)};
  std::erase_if(settings.options.overrides, std::not_fn(is_generator_rule));
  settings.options.up_axis = lower_case(options.up_axis);
  std::ranges::sort(settings.options.only);
  std::ranges::sort(settings.options.skip);
  // The round trip drops whatever is not stored, so that a resumed run is the same as a new one.
  return read_settings(settings_json(settings));
}

Profile profile_in(const BatchSettings& settings) { return parsed(settings.profile, read_profile); }

std::string settings_json(const BatchSettings& settings) { return json_text(json_of(settings), -1); }

BatchSettings read_settings(const std::string& text) { return parsed(text, settings_in); }

std::string plan_json(const BatchPlan& plan) {
  return laid_out({{"format", batch_format},
                   {"id", plan.id},
                   {"shard", plan.shard},
                   {"shards", plan.shards},
                   {"settings", json_of(plan.settings)},
                   {"policy", plan.policy},
                   {"check_options", plan.check_options},
                   {"names", plan.names},
                   {"digests", plan.digests}});
}

BatchPlan read_plan(const std::string& text) { return parsed(text, plan_in); }

std::string difference_between(const BatchPlan& expected, const BatchPlan& found) {
  std::vector<std::string> differences;
  compare_levels(expected, found, differences);
  if (found.shards != expected.shards)
    differences.push_back(fmt::format("the number of shards is {}, not {}", found.shards, expected.shards));
  compare_settings(expected.settings, found.settings, differences);
  if (differences.size() > max_differences_named) {
    const std::size_t more = differences.size() - max_differences_named;
    differences.resize(max_differences_named);
    differences.push_back(fmt::format("and {} more", more));
  }
  return fmt::format("{}", fmt::join(differences, "; "));
}

}  // namespace levelproof
