#include "app/batch/processes/runner.h"

#include <fmt/core.h>

#include <deque>

#include "app/batch/plan_json.h"
#include "app/batch/processes/failures.h"
#include "app/batch/processes/generator_command.h"
#include "app/batch/processes/progress.h"
#include "app/batch/processes/scratch_folder.h"
#include "app/batch/processes/worker.h"
#include "core/text.h"
#include "formats/companion_files.h"
#include "reports/batch/outcome.h"
#include "reports/batch/summary/causes.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;
using SharedFolder = std::shared_ptr<ScratchFolder>;

// What the user's generator wrote for some levels: in one folder, or with --twice in two.
struct Delivery {
  std::vector<int> levels;
  std::vector<SharedFolder> folders{};
  double seconds = 0;
};

struct LevelToCheck {
  int level = 0;
  std::vector<std::string> files{};     // as check_level_in() takes them
  std::vector<SharedFolder> folders{};  // that hold them, if a command made them
  double generator_s = 0;
};

std::function<bool()> gains_files(const fs::path& folder) {
  return [folder, known = std::ptrdiff_t{0}]() mutable {
    std::error_code ignored;
    const std::ptrdiff_t count = std::distance(fs::directory_iterator(folder, ignored), fs::directory_iterator());
    return std::exchange(known, count) < count;
  };
}

// A level may refer to files beside it, such as its buffers.
void copy_files_named(const fs::path& from, const std::string& prefix, const fs::path& to) {
  make_folder(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    if (entry.path().filename().string().starts_with(prefix) && (entry.is_regular_file() || entry.is_directory()))
      fs::copy(entry, to / entry.path().filename(), fs::copy_options::recursive | fs::copy_options::skip_existing);
  }
}

// Copies a level with those of its companion files that lie in or below its folder.
void copy_level(const fs::path& file, const fs::path& to) {
  std::vector<fs::path> names = companion_files_of(file);
  names.push_back(file.filename());
  std::error_code ignored;
  for (const fs::path& name : names) {
    const bool leads_out = name.has_root_path() || std::ranges::find(name, fs::path("..")) != name.end();
    if (leads_out || !fs::is_regular_file(file.parent_path() / name, ignored)) continue;
    make_folder((to / name).parent_path());
    fs::copy(file.parent_path() / name, to / name, fs::copy_options::skip_existing);
  }
}

class BatchRunner {
 public:
  BatchRunner(const BatchStore& store, const Options& options, const Policy& policy, FailureKeeper& keeper,
              const std::vector<int>& levels)
      : store_(store),
        plan_(store.plan()),
        batch_(options.batch),
        policy_(policy),
        keeper_(keeper),
        settings_(settings_json(plan_.settings)),
        progress_(plan_.end() - plan_.begin(), plan_.end() - plan_.begin() - static_cast<int>(levels.size())) {
    const int threads = options.threads > 0 ? options.threads : usable_cores();
    workers_ = batch_.workers > 0 ? batch_.workers : threads;
    // Whole levels parallelise better than the threads within one. Spare cores are used only if levels are too few.
    threads_each_ = std::max(1, std::min(workers_, threads) / std::max(1, static_cast<int>(levels.size())));
    if (!batch_.command.empty()) command_.emplace(batch_.command);
    for (auto& range :
         ranges_among(plan_.names, levels, command_ && command_->takes_range() ? batch_.seeds_per_start : 1))
      waiting_.push_back(std::move(range));
  }

  // Returns why it stopped early.
  std::string run() {
    while (stop_reason_.empty() && (pool_.running() > 0 || !waiting_.empty() || !ready_.empty())) {
      while (stop_reason_.empty() && pool_.running() < workers_ && (!waiting_.empty() || !ready_.empty())) start_next();
      if (!pool_.wait()) return "it was interrupted";
      progress_.show();
    }
    return stop_reason_;
  }

 private:
  // An error with our own files ends the run, and is not blamed on a level.
  template <typename Step>
  void guarded(const Step& step) {
    if (!stop_reason_.empty()) return;
    try {
      step();
    } catch (const InputError& error) {
      stop_reason_ = error.what();
    } catch (const fs::filesystem_error& error) {
      stop_reason_ = error.what();
    }
  }

  SharedFolder new_folder() {
    return std::make_shared<ScratchFolder>(store_.scratch() / std::to_string(++folders_made_));
  }

  // Checks come first, so that generated levels do not pile up on the disk.
  void start_next() {
    if (!ready_.empty()) {
      guarded([&] { start_check(ready_.front()); });
      ready_.pop_front();
      return;
    }
    Delivery delivery{std::move(waiting_.front())};
    waiting_.pop_front();
    if (command_) return start_generator(std::move(delivery));
    const int level = delivery.levels.front();
    const std::string file =
        batch_.generator.empty() ? plan_.names[level] : fmt::format("gen:{}:{}", batch_.generator, plan_.names[level]);
    ready_.push_back({level, std::vector(batch_.twice ? 2 : 1, file)});
  }

  void start_generator(Delivery delivery) {
    guarded([&] { delivery.folders.push_back(new_folder()); });
    if (!stop_reason_.empty()) return;
    const fs::path folder = delivery.folders.back()->path();
    const std::vector<int>& levels = delivery.levels;
    pool_.start({command_->arguments(plan_.names[levels.front()], plan_.names[levels.back()], folder), batch_.timeout_s,
                 batch_.memory_mb, levels.size() > 1 ? gains_files(folder) : nullptr,
                 [this, delivery](const ProcessResult& result) { guarded([&] { end_generator(delivery, result); }); }});
  }

  void end_generator(Delivery delivery, const ProcessResult& result) {
    const auto has_file = [&](int level) {
      return !command_->level_in(delivery.folders.back()->path(), plan_.names[level]).empty();
    };
    const std::vector<int>& levels = delivery.levels;
    const auto written = static_cast<int>(std::ranges::find_if_not(levels, has_file) - levels.begin());
    const bool lacks_pass = batch_.twice && delivery.folders.size() == 1;
    delivery.seconds = result.seconds / static_cast<double>(levels.size());
    if (!has_succeeded(result) || written < std::ssize(levels)) {
      require_disk_space(store_.scratch(), result);
      if (levels.size() == 1) return blame_generator(delivery, result);
      // An editor may well exit with 0 after its script has failed, so what is missing is tried again either way.
      const std::vector<std::vector<int>> again = ranges_to_retry(levels, written);
      waiting_.insert(waiting_.begin(), again.begin(), again.end());
      progress_.tell(fmt::format("the generator failed on seeds {}..{}, and is started again on parts of them",
                                 plan_.names[levels.front()], plan_.names[levels.back()]));
      std::erase_if(delivery.levels, [&](int level) { return level >= again.front().front(); });
      if (levels.empty()) return;
    }
    if (lacks_pass) return start_generator(std::move(delivery));
    for (const int level : levels) {
      LevelToCheck& next = ready_.emplace_back(LevelToCheck{level, {}, delivery.folders, delivery.seconds});
      for (const SharedFolder& folder : delivery.folders)
        next.files.push_back(command_->level_in(folder->path(), plan_.names[level]).string());
    }
  }

  void blame_generator(const Delivery& delivery, const ProcessResult& result) {
    const int level = delivery.levels.front();
    const std::string& name = plan_.names[level];
    const std::string wanted = command_->takes_range() ? fmt::format("{{dir}}/{}.glb, .gltf or .obj", name) : "{out}";
    LevelOutcome outcome = has_succeeded(result)
                               ? undelivered_outcome(name, "no-level", "the generator ended without writing " + wanted)
                               : generator_failure(name, result, batch_);
    outcome.standard_error = without_folder(result.standard_error, delivery.folders.back()->path());
    finish({level, {}, delivery.folders, delivery.seconds}, outcome, *new_folder());
  }

  void start_check(const LevelToCheck& next) {
    const SharedFolder folder = new_folder();
    const std::string kept = fs::absolute(store_.folder() / kept_folder_of(plan_, next.level)).string();
    write_file(folder->path() / job_file, job_json({settings_, plan_.policy, policy_.today, plan_.names[next.level],
                                                    next.level, threads_each_, keeper_.rule_for(next.level), kept}));
    std::vector<std::string> arguments{program_.string(), "worker", "--out", folder->path().string(), "--"};
    arguments.insert(arguments.end(), next.files.begin(), next.files.end());
    pool_.start(
        {arguments, batch_.timeout_s, batch_.memory_mb, nullptr,
         [this, next, folder](const ProcessResult& result) { guarded([&] { end_check(next, *folder, result); }); }});
  }

  void end_check(const LevelToCheck& checked, const ScratchFolder& folder, const ProcessResult& result) {
    if (result.ending == Ending::Exited && result.code == ExitBadInput)
      throw InputError(fmt::format("a worker could not go on: {}", split_lines(result.standard_error + '\n').front()));
    const fs::path file = folder.path() / outcome_file;
    const std::optional<LevelOutcome> written = fs::exists(file) ? read_outcome(read_bytes(file)) : std::nullopt;
    const bool is_done = written && fs::exists(folder.path() / done_file);
    if (!has_succeeded(result) || !is_done || written->status == LevelStatus::Crashed)
      require_disk_space(store_.scratch(), result);
    if (is_done) return finish(checked, *written, folder);
    const std::string& name = plan_.names[checked.level];
    LevelOutcome outcome = !written && !batch_.generator.empty() ? generator_failure(name, result, batch_)
                                                                 : check_failure(name, result, batch_);
    if (written) outcome.triangles = written->triangles;
    outcome.standard_error = without_folder(result.standard_error, folder.path());
    finish(checked, outcome, folder);
  }

  void keep(const LevelToCheck& checked, const LevelOutcome& outcome, const fs::path& folder) {
    make_folder(folder);
    if (outcome.status == LevelStatus::Crashed) {
      const LevelFinding& cause = (outcome.findings.empty() ? outcome.doubts : outcome.findings).front();
      write_file(folder / "standard-error.txt", fmt::format("{}\n{}", cause.message, outcome.standard_error));
    }
    for (std::size_t i = 0; i < checked.folders.size(); ++i) {
      const std::string prefix = command_->takes_range() ? outcome.name + '.' : "";
      copy_files_named(checked.folders[i]->path(), prefix, i == 0 ? folder : folder / "second");
    }
    if (!batch_.levels.empty()) copy_level(outcome.name, folder);
    keeper_.place(checked.level, folder);
  }

  void finish(const LevelToCheck& checked, LevelOutcome outcome, const ScratchFolder& folder) {
    if (command_) outcome.timing["generator_s"] = checked.generator_s;
    const fs::path to_keep = folder.path() / to_keep_folder;
    const bool has_files = outcome.status == LevelStatus::Crashed || fs::exists(to_keep / "report.html");
    if (has_files && keeper_.wants(checked.level, outcome)) keep(checked, outcome, to_keep);
    store_.save(checked.level, outcome);
    keeper_.note(checked.level, outcome);
    const std::vector<const LevelFinding*> causes = causes_in(outcome, policy_);
    progress_.add(outcome.name, status_under(policy_, outcome), causes.empty() ? "" : cause_key(*causes.front()));
  }

  const BatchStore& store_;
  const BatchPlan& plan_;
  const BatchOptions& batch_;
  const Policy& policy_;
  FailureKeeper& keeper_;
  std::string settings_;
  fs::path program_ = own_program();
  std::optional<GeneratorCommand> command_;
  int workers_ = 1;
  int threads_each_ = 1;
  std::deque<std::vector<int>> waiting_;
  std::deque<LevelToCheck> ready_;
  std::size_t folders_made_ = 0;
  std::string stop_reason_;
  BatchProgress progress_;
  ProcessPool pool_;
};

}  // namespace

std::string run_levels(const BatchStore& store, const Options& options, const Policy& policy, FailureKeeper& keeper) {
  std::vector<int> levels;
  for (int level = store.plan().begin(); level < store.plan().end(); ++level) {
    if (const std::optional<LevelOutcome> outcome = load_result(store.folder(), store.plan(), level)) {
      keeper.note(level, *outcome);
    } else {
      levels.push_back(level);
      // A run may have been killed between keeping a level and saving its result.
      std::error_code ignored;
      fs::remove_all(store.folder() / kept_folder_of(store.plan(), level), ignored);
    }
  }
  return BatchRunner(store, options, policy, keeper, levels).run();
}

}  // namespace levelproof
