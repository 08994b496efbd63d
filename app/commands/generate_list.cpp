// Implements `generate --list`, which lists the generators with their rules and faults, and the stages of recipes.
#include <fmt/format.h>

#include "app/commands/commands.h"
#include "core/text.h"
#include "generators/faults/faults.h"
#include "generators/flags/flag_design.h"
#include "generators/recipes/stage.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

std::vector<Generator> generators_called(const std::string& kind) {
  if (!kind.empty() && kind != flag_kind) return {generator_of(kind)};
  std::vector<Generator> generators = kind.empty() ? built_in_generators() : std::vector<Generator>();
  generators.push_back(
      {std::string(flag_kind), "a faction's name and flag, as PNG or SVG; it is no level", flag_rules(), {}, {}});
  return generators;
}

// A generator's own faults replace the common ones of the same name.
std::vector<FaultSpec> faults_of(const Generator& generator) {
  std::vector<FaultSpec> all = generator.faults;
  if (generator.kind == flag_kind) return all;
  for (const FaultSpec& common : faults::common_fault_specs()) {
    if (std::ranges::find(all, common.name, &FaultSpec::name) == all.end()) all.push_back(common);
  }
  return all;
}

std::string text_of(std::string_view heading, const std::vector<FaultSpec>& faults) {
  std::string text = faults.empty() ? "" : fmt::format("{}, for --fault NAME, NAME:twin or NAME:SIZE:\n", heading);
  for (const FaultSpec& fault : faults) {
    text += fmt::format("    {:<16} {}{} [{}]\n", fault.name, fault.meaning,
                        fault.limit ? fmt::format("; the limit of its size is {:.4g}", *fault.limit) : "", fault.code);
  }
  return text;
}

Json json_of(const Generator& generator) {
  Json json{{"kind", generator.kind}, {"summary", generator.summary}};
  for (const RuleSpec& rule : generator.rules)
    json["rules"].push_back({{"name", rule.name}, {"default", rule.usual}, {"meaning", rule.meaning}});
  json["faults"] = Json::array();
  for (const FaultSpec& fault : faults_of(generator)) {
    json["faults"].push_back({{"name", fault.name}, {"code", fault.code}, {"meaning", fault.meaning}});
    if (fault.limit) json["faults"].back()["limit"] = *fault.limit;
  }
  json["is_recipe"] = !generator.recipe.empty();
  json["has_chunks"] = generator.has_chunks;
  return json;
}

std::string text_of(const Generator& generator) {
  std::string text =
      fmt::format("{}: {}\n  rules, for --set {}.RULE=VALUE:\n", printable(generator.kind),
                  printable(generator.summary), is_recipe_file(generator.kind) ? "recipe" : generator.kind);
  std::size_t width = 16;
  for (const RuleSpec& rule : generator.rules) width = std::max(width, rule.name.size());
  for (const RuleSpec& rule : generator.rules)
    text += fmt::format("    {:<{}} {} (default: {})\n", rule.name, width, rule.meaning, printable(rule.usual));
  return text;
}

std::string range_of(const stages::StageParameter& parameter) {
  if (parameter.kind == stages::StageParameter::Kind::File) return "a path";
  if (parameter.kind == stages::StageParameter::Kind::Choice)
    return fmt::format("{}", fmt::join(parameter.words, " or "));
  return fmt::format("{}; {} to {}", parameter.usual, parameter.least, parameter.most);
}

std::string text_of_stages() {
  std::string text = "stages, for a recipe of your own; those with * may be in one that has chunks:\n";
  for (const stages::StageKind& stage : stages::built_in_stages()) {
    text += fmt::format("  {}{}: {}\n", stage.name, stage.scope == stages::Scope::Whole ? "" : "*", stage.meaning);
    for (const stages::StageParameter& parameter : stage.parameters)
      text += fmt::format("    {:<16} {} ({})\n", parameter.name, parameter.meaning, range_of(parameter));
  }
  return text;
}

}  // namespace

std::string listing_of(const std::string& kind, bool as_json) {
  Json all = Json::array();
  std::string text;
  for (const Generator& generator : generators_called(kind)) {
    all.push_back(json_of(generator));
    text += text_of(generator) + text_of("  faults", kind.empty() ? generator.faults : faults_of(generator));
  }
  if (as_json) return json_text(all) + '\n';
  return kind.empty() ? text + text_of("faults of any kind of level", faults::common_fault_specs()) + text_of_stages()
                      : text;
}

}  // namespace levelproof
