// Implements `generate`, which writes a generated level, a picture of it, a recipe or a flag.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/files.h"
#include "app/outputs/outputs.h"
#include "core/text.h"
#include "formats/export.h"
#include "generators/flags/factions.h"
#include "generators/flags/flag_design.h"
#include "level/positions.h"
#include "reports/images/picture_png.h"
#include "reports/images/thumbnail.h"
#include "reports/json/json_values.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr double farthest_chunk = 1e9;
constexpr int picture_width_px = 1200;
constexpr int picture_height_px = 800;

ChunkKey chunk_named(const std::string& text) {
  const std::vector<std::string_view> words = split(text, ", ");
  std::vector<std::int64_t> numbers;
  for (const std::string_view word : words) {
    const std::optional<double> number = parse_number(word);
    if (number && *number == std::floor(*number) && std::abs(*number) <= farthest_chunk)
      numbers.push_back(static_cast<std::int64_t>(*number));
  }
  if (numbers.size() != words.size() || numbers.size() < 2 || numbers.size() > 3)
    throw InputError(fmt::format("--chunk {}: expected two or three whole numbers, as in --chunk 3,-2", text));
  return {numbers[0], numbers[1], numbers.size() == 3 ? static_cast<int>(numbers[2]) : 0};
}

// Only a level that is made to suit a body has any use for a profile.
GeneratorRequest request_to_generate(const Options& options) {
  if (!generator_of(options.kind).suits_body) {
    if (!options.profile.empty())
      throw InputError(fmt::format("--profile has no bearing on how a {} is generated", options.kind));
    return generator_request_of(options, options.kind, options.seed);
  }
  const auto is_of_body = [](const std::string& assignment) { return assignment.starts_with("body."); };
  Options rules = options;
  Options settings = options;
  std::erase_if(rules.overrides, is_of_body);
  std::erase_if(settings.overrides, std::not_fn(is_of_body));
  GeneratorRequest request = generator_request_of(rules, options.kind, options.seed);
  request.body = profile_of(settings).player();
  return request;
}

void write_output(const Options& options, const std::string& bytes, Json json) {
  const fs::path file = options.out;
  write_with_folder(file, bytes);
  json["file"] = options.out;
  fmt::print("{}\n", options.json ? json_text(json) : "wrote " + printable(options.out));
}

void write_flag(const Options& options, const std::string& extension) {
  if (extension != ".png" && extension != ".svg")
    throw InputError(fmt::format("{}: a flag's name must end in .png or .svg", options.out));
  if (!options.fault.empty() || !options.chunk.empty() || !options.profile.empty())
    throw InputError("--fault, --chunk and --profile have no bearing on a flag");
  const Rules rules = generator_request_of(options, options.kind, options.seed).rules;
  rules.require_among(flag_rules());
  const Faction faction = faction_of(options.seed, rules);
  const int height = flag_height_of(rules);
  Json json{{"kind", flag_kind}, {"seed", options.seed}, {"rules", rules.values()}};
  json["faction"] = write_lore({.factions = {faction}})["factions"][0];
  write_output(options, extension == ".png" ? flag_png(faction.flag, height) : flag_svg(faction.flag, height), json);
  if (!options.json) fmt::print("it is the flag of the {}\n", faction.name);
}

// An existing file is not replaced, because the user may have edited it.
void write_recipe(const Options& options) {
  const std::string recipe = generator_of(options.kind).recipe;
  if (recipe.empty()) throw InputError(fmt::format("{} is no recipe; the name must end in .glb or .obj", options.kind));
  if (!options.overrides.empty())
    throw InputError("a recipe is written as it is built in; leave out --set, and edit it");
  if (path_exists(options.out))
    throw InputError(fmt::format("{}: it is there already; remove it, or give another name", options.out));
  write_output(options, recipe, {{"kind", options.kind}});
}

// Only its comment tells a generated OBJ from any other. A file without one is replaced if it has just the same meshes.
std::string signed_obj(const std::string& meshes, const fs::path& file) {
  constexpr std::string_view comment = "# Written by levelproof\n";
  if (path_exists(file) && with_error_context(file.string(), [&] { return read_bytes(file); }) != meshes)
    Outputs{file.parent_path(), {{file.filename().string(), {comment}}}}.require_replaceable();
  return std::string(comment) + meshes;
}

std::string bytes_of(const Scene& scene, const fs::path& file, const std::string& extension) {
  if (extension == ".glb") return export_glb(scene);
  const Level level = assemble_level(scene, {});
  if (extension == ".obj") return signed_obj(export_obj(level), file);
  return to_png(thumbnail_of(level, picture_width_px, picture_height_px));
}

void write_level(const Options& options, const std::string& extension) {
  if (extension != ".glb" && extension != ".obj" && extension != ".png")
    throw InputError(fmt::format("{}: the name must end in .glb or .obj, or in .png for a picture", options.out));
  GeneratorRequest request = request_to_generate(options);
  if (!options.chunk.empty()) request.chunk = chunk_named(options.chunk);
  const Generated made = generate(request);
  write_output(options, bytes_of(made.scene, options.out, extension), Json::parse(made.scene.provenance));
  if (made.fault && extension == ".obj")
    fmt::print(stderr,
               "levelproof: an OBJ has no markers, materials or unsolid meshes, so it may not show the fault\n");
  if (made.fault && !options.json) {
    const PlantedFault& fault = *made.fault;
    fmt::print("planted {}{}{} at {}, which should {}raise {}\n", fault.is_twin ? "the sound twin of " : "", fault.kind,
               fault.size ? fmt::format(" ({:.4g}, where the default limit is {:.4g})", *fault.size, fault.limit) : "",
               format_position({}, fault.position), fault.is_twin ? "not " : "", fault.code);
  }
}

}  // namespace

ExitCode run_generate(const Options& options) {
  if (options.list) {
    fmt::print("{}", listing_of(options.kind, options.json));
    return ExitPass;
  }
  if (options.kind.empty() || options.out.empty())
    throw InputError("generate needs a kind and --out, as in `generate dungeon --seed 1 --out level.glb`");
  const std::string extension = lower_case(fs::path(options.out).extension().string());
  if (options.kind == flag_kind) {
    write_flag(options, extension);
  } else if (extension == ".toml") {
    write_recipe(options);
  } else {
    write_level(options, extension);
  }
  return ExitPass;
}

}  // namespace levelproof
