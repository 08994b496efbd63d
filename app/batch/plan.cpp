#include "app/batch/plan.h"

#include <fmt/core.h>

#include <chrono>
#include <numeric>
#include <random>
#include <set>

#include "app/batch/plan_json.h"
#include "app/batch/processes/arguments.h"
#include "app/batch/processes/generator_command.h"
#include "app/batch/seeds.h"
#include "app/batch/sources.h"
#include "app/options/option_values.h"
#include "core/digest.h"
#include "core/text.h"
#include "formats/companion_files.h"
#include "level/profile/profile_toml.h"
#include "scenarios/check.h"

namespace levelproof {
namespace {

// A generator may give up on one seed. If it gives the same reason for this many, the request is at fault.
constexpr std::size_t seeds_tried_first = 3;

void require_one_source(const BatchOptions& batch) {
  if (std::ranges::count(std::array{batch.generator.empty(), batch.command.empty(), batch.levels.empty()}, false) != 1)
    throw InputError(
        "run needs one of --gen, --gen-cmd and --levels, as in `run --gen dungeon --seeds 1..100 --out DIR`");
  const bool has_seeds = !batch.seeds.empty() || !batch.seeds_file.empty() || !batch.single_seeds.empty();
  if (batch.levels.empty() && !has_seeds) throw InputError("a generator needs --seeds, such as --seeds 1..100");
  if (!batch.levels.empty() && (has_seeds || batch.twice))
    throw InputError("seeds and --twice are for a generator, not for --levels");
}

std::vector<std::string> names_of(const BatchOptions& batch) {
  if (!batch.levels.empty()) return batch.levels;
  std::vector<std::string> seeds = with_error_context("--seeds", [&] { return seeds_in_list(batch.seeds); });
  seeds.insert(seeds.end(), batch.single_seeds.begin(), batch.single_seeds.end());
  if (!batch.seeds_file.empty()) {
    const std::vector<std::string> listed =
        with_error_context(batch.seeds_file, [&] { return seeds_in_lines(decode_text(read_bytes(batch.seeds_file))); });
    if (listed.empty()) throw InputError(fmt::format("{}: it has no seeds", batch.seeds_file));
    seeds.insert(seeds.end(), listed.begin(), listed.end());
  }
  return seeds;
}

void require_usable(const std::vector<std::string>& names) {
  if (names.empty()) throw InputError("there are no seeds");
  if (names.size() > max_batch_levels)
    throw InputError(fmt::format("a batch holds at most {} levels", max_batch_levels));
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (name.empty() || printable(name) != name)
      throw InputError(fmt::format("'{}': a seed or a file's name must be one line of UTF-8 text", name));
    if (!seen.insert(name).second) throw InputError(fmt::format("'{}' is in the batch twice", name));
  }
}

void read_shard(const std::string& text, BatchPlan& plan) {
  if (text.empty()) return;
  const std::size_t slash = text.find('/');
  const std::int64_t shard = whole_number(text.substr(0, slash)).value_or(-1);
  const std::int64_t shards = slash == std::string::npos ? 0 : whole_number(text.substr(slash + 1)).value_or(0);
  if (shard < 0 || shard >= shards || shards > static_cast<std::int64_t>(max_batch_levels))
    throw InputError(fmt::format("--shard {}: expected I/N with I from 0 to N - 1, such as 0/4", text));
  plan.shard = static_cast<int>(shard);
  plan.shards = static_cast<int>(shards);
}

// A file that is absent or unreadable gets a result that says so, like any other.
std::string digest_of_file(const std::string& file) {
  try {
    Digest digest;
    digest.add(read_bytes(file));
    for (const auto& companion : companion_files_of(file))
      digest.add(read_bytes(std::filesystem::path(file).parent_path() / companion));
    return fmt::format("{:016x}", digest.value());
  } catch (const InputError&) {
    return "unreadable";
  }
}

void try_generator(Options options, const std::vector<std::string>& seeds) {
  std::set<std::string> reasons;
  for (std::size_t i = 0; i < std::min(seeds.size(), seeds_tried_first); ++i) {
    options.level = fmt::format("gen:{}:{}", options.batch.generator, seeds[i]);
    try {
      static_cast<void>(generate(generator_request_of(options, options.batch.generator, seeds[i])));
      return;
    } catch (const InputError& error) {
      reasons.insert(error.what());
    }
  }
  if (reasons.size() == 1) throw InputError(*reasons.begin());
}

// Runs checks that do nothing, which is enough to reject unknown names.
void try_checks(const Options& options, const Profile& profile) {
  static_cast<void>(frame_of(options));
  for (const std::string& point : options.spawns) static_cast<void>(parse_point(point, "spawn"));
  for (const std::string& point : options.goals) static_cast<void>(parse_point(point, "goal"));
  std::vector<Check> checks = built_in_checks();
  for (Check& one : checks) one.run = [](const CheckContext&, Report&) { return false; };
  const Level box{.meshes = {{.shape = box_shape({{0, 0, 0}, {1, 1, 1}})}}};
  static_cast<void>(check(box, profile, {options.only, options.skip, 1}, checks));
}

std::vector<std::string> check_options_of(const Options& options) {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words.insert(words.end(), {option, value});
    }
  };
  std::vector<std::string> overrides = options.overrides;
  std::erase_if(overrides, is_in_policy_table);
  add("--profile", {options.profile});
  add("--device", options.devices);
  add("--set", overrides);
  add("--fault", {options.fault});
  add("--only", options.only);
  add("--skip", options.skip);
  if (options.is_scale_given) add("--scale", {fmt::format("{}", options.scale)});
  if (options.is_up_given) add("--up", {options.up_axis});
  add("--spawn", options.spawns);
  add("--goal", options.goals);
  return words;
}

std::string new_batch_id() {
  Digest digest;
  digest.add_word(std::random_device()());
  digest.add_word(std::chrono::system_clock::now().time_since_epoch().count());
  return fmt::format("{:016x}", digest.value());
}

// One absent file among others gets a result. If all are absent, the path or the shell's pattern was wrong.
void require_some_file(const std::vector<std::string>& files) {
  const auto is_file = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored);
  };
  if (!files.empty() && std::ranges::none_of(files, is_file))
    throw InputError(fmt::format("{}: no such file; --levels takes the files themselves", files.front()));
}

std::string seeds_in_words(const std::vector<std::string>& seeds) {
  if (seeds.size() == 1) return "seed " + seeds.front();
  std::vector<int> all(seeds.size());
  std::iota(all.begin(), all.end(), 0);
  const bool is_range = ranges_among(seeds, all, 0).size() == 1;
  return is_range ? fmt::format("seeds {}..{}", seeds.front(), seeds.back()) : counted(std::ssize(seeds), "seed");
}

}  // namespace

BatchPlan plan_of(const Options& options) {
  const BatchOptions& batch = options.batch;
  require_one_source(batch);
  BatchPlan plan{.id = new_batch_id(), .names = names_of(batch), .check_options = check_options_of(options)};
  require_usable(plan.names);
  read_shard(batch.shard, plan);
  const Profile profile = profile_of(options);
  plan.policy = policy_toml(policy_of(options));
  plan.settings = settings_of(options, profile);
  try_checks(options, profile);
  if (!batch.generator.empty()) {
    try_generator(options, plan.names);
  } else if (!options.fault.empty() || !plan.settings.options.overrides.empty()) {
    throw InputError("--fault and a generator's rules apply only to --gen");
  }
  if (!batch.command.empty()) GeneratorCommand(batch.command).require_fit_for(plan.names);
  for (const std::string& file : batch.levels) plan.digests.push_back(digest_of_file(file));
  require_some_file(batch.levels);
  return plan;
}

std::string title_of(const BatchPlan& plan) {
  const BatchOptions& batch = plan.settings.options.batch;
  const std::string& generator = batch.generator.empty() ? batch.command : batch.generator;
  std::string title =
      generator.empty() ? counted(std::ssize(plan.names), "file") : generator + ", " + seeds_in_words(plan.names);
  if (plan.shards > 1) title += fmt::format(", shard {}/{}", plan.shard, plan.shards);
  return batch.label.empty() ? title : fmt::format("{} ({})", title, batch.label);
}

std::string command_to_repeat(const BatchPlan& plan, const std::string& name) {
  const BatchOptions& batch = plan.settings.options.batch;
  std::vector<std::string> words{"levelproof", "check", name.starts_with('-') ? "./" + name : name};
  if (!batch.generator.empty()) words.back() = fmt::format("gen:{}:{}", batch.generator, name);
  if (!batch.command.empty()) {
    words = {"levelproof", "run", "--gen-cmd", batch.command, "--seed=" + name, "--overwrite", "--no-gates"};
    if (batch.twice) words.emplace_back("--twice");
    if (batch.timeout_s != BatchOptions().timeout_s) words.push_back(fmt::format("--timeout={}", batch.timeout_s));
    if (batch.memory_mb != BatchOptions().memory_mb) words.push_back(fmt::format("--memory={}", batch.memory_mb));
  }
  words.insert(words.end(), plan.check_options.begin(), plan.check_options.end());
  words.insert(words.end(), {"--out", batch.command.empty() ? "repro-report" : "repro"});
  return shell_line(words);
}

}  // namespace levelproof
