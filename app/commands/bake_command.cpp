// Implements `bake`, which bakes a level's lightmaps and writes their atlases with a GLB that uses them.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/files.h"
#include "app/long_run.h"
#include "app/options/option_values.h"
#include "core/text.h"
#include "formats/export.h"
#include "formats/importers.h"
#include "formats/read_scene.h"
#include "level/naming/frames.h"
#include "reports/json/json_values.h"
#include "reports/lightmap_files.h"
#include "scenarios/lighting/lightmaps.h"
#include "scenarios/runner/merge.h"
#include "sim/rooms/room_inference.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr double brightest_cd = 1e9;
constexpr const char* baked_level_name = "baked.glb";
constexpr const char* bake_record_name = "lightmaps.json";

std::string atlas_name(std::size_t atlas) { return fmt::format("lightmap_{}.png", atlas); }

std::vector<Light> lights_given(const Options& options, const Frame& frame) {
  std::vector<Light> lights;
  lights.reserve(options.lights.size());
  for (const std::string& text : options.lights) {
    const std::vector<std::string_view> words = split(text, ", ()[]");
    std::vector<double> numbers;
    for (const std::string_view word : words) {
      if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
    }
    if (words.size() != 4 || numbers.size() != 4 || numbers[3] <= 0 || numbers[3] > brightest_cd)
      throw InputError(
          fmt::format("--light {}: expected a position and candelas above 0, as in --light 1,2.5,-4,20", text));
    lights.push_back({.name = fmt::format("added_light_{}", lights.size() + 1),
                      .position = frame.to_level({numbers[0], numbers[1], numbers[2]}),
                      .intensity = numbers[3]});
  }
  return lights;
}

// The level as glTF, with its nodes and vertices in the order that it was read in.
std::string gltf_of(const Options& options, const Profile& profile, const Level& level,
                    std::vector<std::string>& notes) {
  if (request_in_level_name(options)) return export_glb(generated_scene(options, profile));
  if (origin_of(options.level) == FileOrigin::Gltf) return read_bytes(options.level);
  Scene scene = read_scene(options.level, {frame_of(options), {}, profile.import_rules});
  if (!scene.meshes.empty()) throw InputError("a compiled map has lightmaps of its own, and cannot be baked");
  notes.push_back(
      fmt::format("{} textures, normals and UVs are not carried over; normals and a first UV set are made anew",
                  lower_case(options.level).ends_with(".obj") ? "an OBJ's" : "the file's"));
  // An OBJ's objects have no origins. Left at zero, one could be taken for the marker's position.
  for (SceneNode& node : scene.nodes) {
    const auto marker = std::ranges::find(level.markers, node.name, &Marker::name);
    if (marker != level.markers.end()) node.origin = level.file_frame.value_or(level.frame).to_file(marker->position);
  }
  return export_glb(scene);
}

void note_options(const Options& options, const Level& level, std::vector<std::string>& notes) {
  if (!options.spawns.empty() || !options.goals.empty())
    notes.emplace_back("--spawn and --goal are not stored in the GLB; give them again to check it");
  const Frame frame = level.file_frame.value_or(level.frame);
  if (frame.scale != 1 || frame.up_axis != UpAxis::Y) {
    notes.push_back(
        fmt::format("the GLB keeps the file's units and axes; give --scale {} and --up {} again to check it",
                    frame.scale, frame.up_axis == UpAxis::Z ? 'z' : 'y'));
  }
}

Json description_of(const lightmap::Layout& layout, const AtlasImages& images) {
  Json atlases = Json::array();
  for (std::size_t i = 0; i < layout.atlases.size(); ++i)
    atlases.push_back(
        {{"file", atlas_name(i)}, {"width", layout.atlases[i].width}, {"height", layout.atlases[i].height}});
  return {{"format", lightmaps_format},
          {"encoding", "srgb"},
          {"white_lx", images.white_lx},
          {"uv_set", 1},
          {"atlases", atlases}};
}

std::string record_of(Json description, const Report& report) {
  description.update({{"level", report.level}, {"glb", baked_level_name}, {"notes", report.notes}});
  for (const auto& [name, value] : report.metrics) description["metrics"][name] = rounded(value);
  return laid_out(description);
}

void print_summary(const fs::path& folder, const Report& report) {
  const auto metric = [&](const std::string& name) { return report.metrics.at("lighting." + name); };
  const auto atlases = static_cast<std::size_t>(metric("atlases"));
  for (const std::string& note : report.notes) fmt::print("{}: note: {}\n", printable(report.level), printable(note));
  fmt::print("baked {} into {} {} ({:.2f} MB, {:.0f}% full); {} of the meshes went into {} static batches\n",
             counted(static_cast<int>(metric("lights")), "light"), atlases, atlases == 1 ? "atlas" : "atlases",
             metric("atlas_memory_mb"), metric("atlas_fill_percent"), metric("batched_meshes"), metric("batches"));
  fmt::print("level:   {}\natlases: {}{}\nrecord:  {}\n", printable((folder / baked_level_name).string()),
             printable((folder / atlas_name(0)).string()), atlases > 1 ? " to " + atlas_name(atlases - 1) : "",
             printable((folder / bake_record_name).string()));
}

// In a static batch, a bulb would be too large to be recognised as one, and would block its light at the next check.
std::vector<bool> bulbs_of(const Level& level) {
  std::vector<bool> bulbs;
  bulbs.reserve(level.meshes.size());
  for (const Mesh& mesh : level.meshes) bulbs.push_back(lightmap::holds_a_lamp(level, mesh));
  return bulbs;
}

// An earlier bake may have had more atlases.
void write_bake(const fs::path& folder, const std::string& glb, const std::vector<std::string>& pngs,
                const std::string& record) {
  write_file(folder / baked_level_name, glb);
  for (std::size_t atlas = 0; atlas < pngs.size(); ++atlas) write_file(folder / atlas_name(atlas), pngs[atlas]);
  write_file(folder / bake_record_name, record);
  for (std::size_t spare = pngs.size(); path_exists(folder / atlas_name(spare)); ++spare)
    remove_entry(folder / atlas_name(spare));
}

struct BakedFiles {
  BakedGlb glb;
  AtlasImages images;
  std::string record;
};

BakedFiles baked_files_of(const Options& options, Workspace& workspace, const std::vector<Light>& added, LongRun& run,
                          Report& report) {
  const Level& level = workspace.level();
  run.show({0.05, "laying out the atlases"});
  const lightmap::Shadows shadows(level);
  const lightmap::Layout layout = lightmap_layout_of(workspace, shadows);
  if (layout.charts.empty())
    throw InputError(fmt::format("{}: nothing is drawn, so there is nothing to bake", level.name));
  make_folder(options.out);
  CheckResult described;
  describe_layout(workspace, shadows, layout, described);
  add_result(level, std::move(described), report);

  run.show({0.2, "baking"});
  const lightmap::Baked baked = with_error_context(level.name, [&] {
    return lightmap::bake(level, layout, shadows, workspace.profile().lighting, workspace.threads());
  });
  run.show({0.9, "exporting"});
  AtlasImages images = images_of(layout, baked);
  const Json description = description_of(layout, images);
  const std::shared_ptr<const ImportRules>& rules = workspace.profile().import_rules;
  BakedGlb glb = with_error_context(level.name, [&] {
    return export_baked({options.level, gltf_of(options, workspace.profile(), level, report.notes),
                         rules ? *rules : default_import_rules()},
                        {level, uvs_of(level, layout), rooms_of_meshes(level, workspace.rooms().graph), bulbs_of(level),
                         added, description.dump()});
  });
  std::ranges::copy(glb.notes, std::back_inserter(report.notes));
  report.metrics.insert({{"lighting.bake_mesh_triangles", baked.bake_triangles},
                         {"lighting.clipped_percent", 100 * images.clipped_share},
                         {"lighting.batches", glb.batches},
                         {"lighting.batched_meshes", glb.batched_meshes}});
  return {std::move(glb), std::move(images), record_of(description, report)};
}

BakedFiles bake_level(const Options& options, LongRun& run, Report& report) {
  const Profile profile = profile_of(options);
  Level level = level_of(options, profile);
  const std::vector<Light> added = lights_given(options, level.frame);
  std::ranges::copy(added, std::back_inserter(level.lights));
  if (level.lights.empty()) {
    throw InputError(
        fmt::format("{}: it has no lights to bake; export it as glTF with its lights "
                    "(KHR_lights_punctual), or give --light X,Y,Z,CANDELAS",
                    level.name));
  }
  validate(level);
  Workspace workspace(level, profile, options.threads);
  report.level = level.name;
  note_options(options, level, report.notes);
  return baked_files_of(options, workspace, added, run, report);
}

}  // namespace

ExitCode run_bake(const Options& options) {
  if (options.out.empty()) throw InputError("--out must name a folder");
  LongRun run(options);
  Report report;
  BakedFiles files;
  run.run_or_give_up([&] { files = bake_level(options, run, report); },
                     [&] { run.complain_of_stop("nothing was written"); });
  run.hide();
  write_bake(options.out, files.glb.bytes, files.images.pngs, files.record);
  if (options.json) {
    fmt::print("{}", files.record);
  } else {
    print_summary(options.out, report);
  }
  return ExitPass;
}

}  // namespace levelproof
