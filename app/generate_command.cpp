#include <fmt/core.h>

#include "app/commands.h"
#include "app/files.h"
#include "level/export.h"
#include "level/text.h"
#include "reports/json_values.h"

namespace levelproof {
namespace {

void list_generators(bool as_json) {
  Json all = Json::array();
  std::string text;
  for (const Generator& generator : built_in_generators()) {
    Json& json = all.emplace_back(Json{{"kind", generator.kind}, {"summary", generator.summary}});
    text +=
        fmt::format("{}: {}\n  rules, for --set {}.RULE=VALUE:\n", generator.kind, generator.summary, generator.kind);
    for (const RuleSpec& rule : generator.rules) {
      json["rules"].push_back({{"name", rule.name}, {"default", rule.usual}, {"meaning", rule.meaning}});
      text += fmt::format("    {:<16} {} (default: {})\n", rule.name, rule.meaning, rule.usual);
    }
    json["faults"] = Json::array();
    if (!generator.faults.empty()) text += "  faults, for --fault:\n";
    for (const FaultSpec& fault : generator.faults) {
      json["faults"].push_back({{"name", fault.name}, {"code", fault.code}, {"meaning", fault.meaning}});
      text += fmt::format("    {:<16} {} [{}]\n", fault.name, fault.meaning, fault.code);
    }
  }
  fmt::print("{}", as_json ? json_text(all) + '\n' : text);
}

// Only a level that is made to suit a body has any use for a profile.
Order order_to_generate(const Options& options) {
  const std::vector<Generator> generators = built_in_generators();
  const auto generator = std::ranges::find(generators, options.kind, &Generator::kind);
  if (generator == generators.end() || !generator->suits_body) {
    if (generator != generators.end() && !options.profile.empty())
      throw InputError(fmt::format("--profile has no bearing on how a {} is generated", options.kind));
    return order_of(options, options.kind, options.seed);
  }
  const auto is_of_body = [](const std::string& assignment) { return assignment.starts_with("body."); };
  Options rules = options;
  Options settings = options;
  std::erase_if(rules.overrides, is_of_body);
  std::erase_if(settings.overrides, std::not_fn(is_of_body));
  Order order = order_of(rules, options.kind, options.seed);
  order.body = profile_of(settings).player();
  return order;
}

}  // namespace

ExitCode run_generate(const Options& options) {
  if (options.list) {
    list_generators(options.json);
    return ExitPass;
  }
  if (options.kind.empty() || options.out.empty())
    throw InputError("generate needs a kind and --out, as in `generate dungeon --seed 1 --out level.glb`");
  const std::filesystem::path file = options.out;
  const std::string extension = lower_case(file.extension().string());
  if (extension != ".glb" && extension != ".obj")
    throw InputError(fmt::format("{}: the name must end in .glb or .obj", options.out));

  const Generated made = generate(order_to_generate(options));
  if (file.has_parent_path()) make_folder(file.parent_path());
  write_file(file, extension == ".glb" ? export_glb(made.scene) : export_obj(assemble_level(made.scene, {})));

  if (made.fault && extension == ".obj")
    fmt::print(stderr,
               "levelproof: an OBJ has no markers, materials or unsolid meshes, so it may not show the fault\n");
  if (options.json) {
    Json json = Json::parse(made.scene.provenance);
    json["file"] = options.out;
    fmt::print("{}\n", json_text(json));
    return ExitPass;
  }
  fmt::print("wrote {}\n", printable(options.out));
  if (made.fault) {
    fmt::print("planted {} at {}, which should raise {}\n", made.fault->kind, format_position({}, made.fault->position),
               made.fault->code);
  }
  return ExitPass;
}

}  // namespace levelproof
