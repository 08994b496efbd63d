#include "app/outputs/command_outputs.h"

#include "app/batch/store.h"
#include "app/files.h"
#include "core/text.h"
#include "formats/companion_files.h"
#include "reports/json/report_reader.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr Signature report_signature{R"(\{\s*"format": ?\d+,\s*"level": ?")"};
constexpr Signature routes_signature{R"(\{\s*"format": ?\d+,\s*"ticks_per_second")"};
constexpr Signature links_signature{R"(\{\s*"format": ?\d+,\s*"radius": ?[\d.e+-]+,\s*"level")"};
constexpr Signature fitted_signature{"# Fitted to "};
constexpr Signature summary_signature{R"(\{\s*"format": ?\d+,\s*"title": ?")"};
constexpr Signature diff_signature{R"(\{\s*"format": ?\d+,\s*"verdict": ?"\w+",\s*"titles")"};
constexpr Signature page_signature{
    R"(<!(doctype|DOCTYPE) html>[\s\S]*default-src 'none'[\s\S]*<title>(pass|fail|inconclusive): )"};
constexpr Signature markdown_signature{"## (✅ pass|❌ fail|❓ inconclusive): "};
constexpr Signature junit_signature{R"(<\?xml[^>]*>\s*<testsuites name="levelproof")"};
constexpr Signature metrics_signature{.opening = "level,metric,value\r?\n", .is_weak = true};
constexpr Signature sight_signature{.opening = "x\ty\tz\tconnectivity\t", .is_weak = true};
constexpr Signature rooms_signature{R"(\{\s*"format": ?\d+,\s*"rooms")", R"("inferred":)"};
constexpr Signature lightmaps_signature{R"(\{\s*"format": ?\d+,\s*"encoding")", R"("white_lx":)"};
constexpr Signature baked_signature{"glTF", R"("white_lx":)"};
constexpr Signature generation_signature{R"(\{\s*"format": ?\d+,\s*"evaluations")"};
constexpr Signature glb_signature{R"(glTF[\s\S]{16}\{"asset":\{"version":"2.0","generator":"levelproof")"};
constexpr Signature flag_signature{
    R"(<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="0 0 [\d.]+ 1">\n<path fill)"};
constexpr Signature device_signature{R"(format = \d+\s+\[device\])", " captured frames"};
// After the header, Cairo writes a background chunk, and stb its data with a zlib header that few others use.
constexpr std::string_view png_opening = R"([\s\S]PNG[\s\S]{33}(bKGD|IDATx\^))";
constexpr Signature picture_signature{.opening = png_opening, .is_weak = true};

// The recipe of gen:FILE.toml:SEED is a file too.
std::vector<fs::path> level_files_in(const Options& options) {
  std::vector<fs::path> levels(options.batch.levels.begin(), options.batch.levels.end());
  const std::size_t recipe_end = lower_case(options.level).find(".toml:");
  if (options.level.starts_with("gen:") && recipe_end != std::string::npos) {
    const std::size_t start = options.level.find(':') + 1;
    levels.emplace_back(options.level.substr(start, options.level.find(':', recipe_end) - start));
  } else if (!options.level.empty()) {
    levels.emplace_back(options.level);
  }
  return levels;
}

std::vector<fs::path> inputs_of(const Options& options) {
  const BatchOptions& batch = options.batch;
  std::vector<fs::path> inputs;
  for (const fs::path& level : level_files_in(options)) {
    inputs.push_back(level);
    // Finding the companions takes time, and none can be in the way of an output that does not exist.
    if (!path_exists(options.out)) continue;
    for (const fs::path& companion : companion_files_of(level)) inputs.push_back(level.parent_path() / companion);
  }
  inputs.insert(inputs.end(), options.devices.begin(), options.devices.end());
  inputs.insert(inputs.end(), {settings_file_of(options), options.navmesh, options.captures, options.results,
                               options.kind, batch.generator, batch.seeds_file, batch.history});
  std::vector<std::string> results = batch.inputs;
  results.insert(results.end(), {batch.baseline, options.report});
  for (const std::string& path : results) {
    if (!path.empty()) inputs.push_back(holds_batch(path) ? fs::path(path) : report_file_at(path));
  }
  std::erase(inputs, fs::path());
  return inputs;
}

Outputs outputs_in(const Options& options, std::vector<OutputFile> files) {
  if (options.out.empty()) return {};
  return {.folder = options.out, .files = std::move(files), .inputs = inputs_of(options)};
}

Outputs verdicts_in(const Options& options, std::vector<OutputFile> files, bool has_diff) {
  files.insert(files.end(), {{"diff.json", diff_signature, "", has_diff},
                             {"diff.md", markdown_signature, "", has_diff},
                             {"diff.html", page_signature, "", has_diff}});
  Outputs outputs = outputs_in(options, std::move(files));
  outputs.are_verdicts = true;
  return outputs;
}

Outputs one_output(const Options& options, const Signature& signature) {
  const fs::path file = options.out;
  Outputs outputs = outputs_in(options, {{file.filename().string(), signature}});
  outputs.folder = file.parent_path();
  return outputs;
}

}  // namespace

Outputs check_outputs(const Options& options) {
  if (!options.out.empty() && holds_batch(options.out))
    throw InputError(options.out + ": it holds a batch, whose summary would be replaced; give another --out");
  return verdicts_in(options,
                     {{"report.json", report_signature},
                      {"report.html", page_signature},
                      {"routes.json", routes_signature},
                      {"links.json", links_signature},
                      {"junit.xml", junit_signature},
                      {"summary.md", markdown_signature},
                      {"metrics.csv", metrics_signature},
                      {"map.png", picture_signature},
                      {"view-", picture_signature, ".png"},
                      {"balance.png", picture_signature},
                      {"sight.tsv", sight_signature}},
                     !options.batch.baseline.empty());
}

Outputs batch_outputs(const Options& options) {
  if (!options.out.empty()) refuse_batch_in_use(options.out);
  Outputs outputs = verdicts_in(options,
                                {{"summary.json", summary_signature},
                                 {"summary.html", page_signature},
                                 {"report.json", report_signature, "", false},
                                 {"report.html", page_signature, "", false},
                                 {"routes.json", routes_signature, "", false},
                                 {"links.json", links_signature, "", false},
                                 {"summary.md", markdown_signature},
                                 {"junit.xml", junit_signature},
                                 {"metrics.csv", metrics_signature}},
                                !options.batch.baseline.empty());
  outputs.cleared_folders.assign(batch_subfolders.begin(), batch_subfolders.end());
  if (options.batch.executor == "slurm") outputs.cleared_folders.emplace_back("shards");
  return outputs;
}

Outputs diff_outputs(const Options& options) { return verdicts_in(options, {}, true); }

Outputs inspect_outputs(const Options& options) {
  return outputs_in(options, {{"rooms.json", rooms_signature}, {"rooms.png", picture_signature}});
}

Outputs bake_outputs(const Options& options) {
  return outputs_in(options, {{"lightmaps.json", lightmaps_signature},
                              {"baked.glb", baked_signature},
                              {"lightmap_", picture_signature, ".png"}});
}

// The evolution's own store refuses an evolution.json that it cannot read.
Outputs evolve_outputs(const Options& options) {
  const bool has_best = options.evolve.is_automatic;
  return outputs_in(options, {{"generation-", generation_signature, ".json"},
                              {"best.glb", glb_signature, "", has_best},
                              {"best.png", picture_signature, "", has_best}});
}

// `init` has its own rule for a file that is there, and it reads no profile.
Outputs init_outputs(const Options& options) {
  Options without_profile = options;
  without_profile.profile = "default";
  return one_output(without_profile, {});
}

// `generate` looks closer at an OBJ, and replaces no recipe at all.
Outputs generate_outputs(const Options& options) {
  if (options.list) return {};
  const std::string extension = lower_case(fs::path(options.out).extension().string());
  Signature signature;
  if (extension == ".glb") signature = glb_signature;
  if (extension == ".png") signature = {png_opening};
  if (extension == ".svg") signature = flag_signature;
  return one_output(options, signature);
}

Outputs replay_outputs(const Options& options) { return one_output(options, glb_signature); }

Outputs calibrate_outputs(const Options& options) { return one_output(options, device_signature); }

Outputs fit_outputs(const Options& options) {
  if (!options.next_gym.empty()) {
    Options of_gym = options;
    of_gym.out = options.next_gym;
    one_output(of_gym, glb_signature).require_replaceable();
  }
  return one_output(options, fitted_signature);
}

}  // namespace levelproof
