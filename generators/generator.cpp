#include "generators/generator.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "generators/faults/faults.h"
#include "generators/find_by_name.h"
#include "generators/recipes/recipe.h"
#include "level/naming/marker_meshes.h"

namespace levelproof {
namespace {

constexpr int provenance_format = 1;

// If a stage has the same name as its generator, `count` may be written for `platforms.count`.
Rules with_full_names(const Rules& rules, const Generator& generator) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : rules.values()) {
    const std::string longer = fmt::format("{}.{}", generator.kind, name);
    const bool is_of_stage = std::ranges::find(generator.rules, longer, &RuleSpec::name) != generator.rules.end();
    values[is_of_stage ? longer : name] = value;
  }
  return Rules(std::move(values));
}

std::string provenance_of(const GeneratorRequest& request, const std::optional<PlantedFault>& fault) {
  nlohmann::ordered_json json{
      {"format", provenance_format}, {"kind", request.kind}, {"seed", request.seed}, {"rules", request.rules.values()}};
  if (request.chunk) json["chunk"] = {request.chunk->x, request.chunk->z, request.chunk->detail};
  if (fault) {
    const Vec3& at = fault->position;
    json["fault"] = {{"kind", fault->kind}, {"code", fault->code}, {"position", {at.x, at.y, at.z}}};
    json["fault"].update({{"is_sound", fault->is_twin}, {"range", fault->range}});
    if (fault->size) json["fault"].update({{"size", *fault->size}, {"limit", fault->limit}});
  }
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// A generator knows that the model of a target is not solid, so that need not be guessed.
void declare_model(SceneNode& node) {
  if (node.parts.empty()) return;
  const std::optional<Marker> marker = read_name(role_or_name_of(node), {}).marker;
  if (marker && marker->kind != MarkerKind::Door && is_prop_sized(own_bounds_of(node))) node.extras.solid = false;
}

}  // namespace

std::vector<Generator> built_in_generators() {
  std::vector<Generator> generators{dungeon_generator(), city_generator(), gym_generator()};
  for (const auto& [kind, text] : stages::built_in_recipes())
    generators.push_back(stages::recipe_generator(kind, text));
  return generators;
}

bool is_recipe_file(const std::string& kind) { return lower_case(kind).ends_with(".toml"); }

Generator generator_of(const std::string& kind) {
  if (!is_recipe_file(kind)) return find_by_name(built_in_generators(), &Generator::kind, kind, "kind of level");
  const std::string text = with_error_context(kind, [&] { return decode_text(read_bytes(kind)); });
  return stages::recipe_generator(kind, text, std::filesystem::path(kind).parent_path());
}

Generated generate(const GeneratorRequest& given) {
  const Generator generator = generator_of(given.kind);
  GeneratorRequest request = given;
  request.rules = with_full_names(given.rules, generator);
  if (request.chunk && !generator.has_chunks)
    throw InputError(fmt::format("{}: this kind of level has an end, and no chunks", request.kind));
  request.rules.require_among(generator.rules);
  Generated made = with_error_context(request.kind, [&] {
    return request.fault.empty() ? generator.run(request) : faults::generate_with_fault(generator, request);
  });
  std::ranges::for_each(made.scene.nodes, declare_model);
  made.scene.provenance = provenance_of(request, made.fault);
  return made;
}

void Rules::require_among(const std::vector<RuleSpec>& known) const {
  for (const auto& entry : values_) find_by_name(known, &RuleSpec::name, entry.first, "rule");
}

std::optional<int> Rules::count(const std::string& name, int least, int most) const {
  if (!values_.contains(name)) return std::nullopt;
  const std::optional<double> number = parse_number(values_.at(name));
  if (number && *number >= least && *number <= most && *number == std::floor(*number)) return static_cast<int>(*number);
  throw InputError(
      fmt::format("{} is '{}', but must be a whole number from {} to {}", name, values_.at(name), least, most));
}

std::optional<double> Rules::share(const std::string& name) const { return number(name, 0, 1); }

std::optional<double> Rules::number(const std::string& name, double least, double most) const {
  if (!values_.contains(name)) return std::nullopt;
  const std::optional<double> value = parse_number(values_.at(name));
  if (value && *value >= least && *value <= most) return value;
  throw InputError(fmt::format("{} is '{}', but must be from {} to {}", name, values_.at(name), least, most));
}

std::optional<int> Rules::choice(const std::string& name, const std::vector<std::string>& words) const {
  if (!values_.contains(name)) return std::nullopt;
  const auto found = std::ranges::find(words, lower_case(values_.at(name)));
  if (found != words.end()) return static_cast<int>(found - words.begin());
  throw InputError(fmt::format("{} is '{}', but must be one of {}", name, values_.at(name), fmt::join(words, ", ")));
}

}  // namespace levelproof
