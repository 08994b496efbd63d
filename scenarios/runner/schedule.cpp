#include "scenarios/runner/schedule.h"

#include <numeric>

#include "core/clock.h"
#include "core/lists.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// What the check would use if it started now. While the ground is not found, finding it takes the solver.
std::vector<SharedInput> inputs_of(const Check& check, const Workspace& workspace) {
  std::vector<SharedInput> inputs = check.inputs;
  const auto flies = [&] { return workspace.profile().player().flies || workspace.unlocked_setup().body.flies; };
  if ((has(inputs, SharedInput::Ground) && workspace.known_ground() == nullptr) ||
      (has(inputs, SharedInput::SolverIfFlying) && flies()))
    inputs.push_back(SharedInput::Solver);
  return inputs;
}

CheckRun run_one(const Check& check, const Workspace& whole) {
  CheckRun run;
  const Clock::time_point start = Clock::now();
  try {
    Workspace workspace(whole, inputs_of(check, whole));
    run_watched(check.name, whole, run.result, [&] {
      run.result = std::get<ExamineFunction>(check.run)({whole.level(), whole.profile(), workspace});
    });
  } catch (...) {
    run.error = std::current_exception();
  }
  run.seconds = seconds_since(start);
  return run;
}

// Has a spare thread make an input that will be needed. If that fails, the check that asks for it meets the same error.
template <typename Make>
void prepare(const Workspace* workspace, Make make) {
#pragma omp task firstprivate(workspace, make)
  try {
    make(*workspace);
  } catch (const std::exception&) {
  }
}

void prepare_inputs(std::span<const Check* const> checks, const Workspace& workspace) {
  const auto uses = [](const Check* check, SharedInput input) { return has(check->inputs, input); };
  // Where doors change, `reach` first solves the level with them shut, and needs this one afterwards.
  if (uses(checks.front(), SharedInput::Solver) && !workspace.locks().is_trivial())
    prepare(&workspace, [](const Workspace& shared) { std::ignore = shared.solver(shared.unlocked_setup()); });
  // The checks that queue for the solver need rooms only in a level with lights.
  if (std::ranges::any_of(checks,
                          [&](const Check* c) { return uses(c, SharedInput::Rooms) && !uses(c, SharedInput::Solver); }))
    prepare(&workspace, [](const Workspace& shared) { shared.prepare_rooms(); });
}

// This thread runs the checks that use the solver, in order. Each other one becomes a task as soon as it can start.
void run_as_tasks(std::span<const Check* const> checks, const Workspace* workspace, CheckRun* runs) {
  std::vector<int> waiting(checks.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty()) {
    for (const int index : std::exchange(waiting, {})) {
      if (has(inputs_of(*checks[index], *workspace), SharedInput::Solver)) {
        waiting.push_back(index);
      } else {
#pragma omp task firstprivate(checks, workspace, runs, index)
        runs[index] = run_one(*checks[index], *workspace);
      }
    }
    if (waiting.empty()) break;
    const int next = waiting.front();
    // It runs here and now, but as a task of its own. Its parallel loops would otherwise wait for the tasks above too.
#pragma omp task if (false) firstprivate(checks, workspace, runs, next)
    runs[next] = run_one(*checks[next], *workspace);
    waiting.erase(waiting.begin());
  }
}

}  // namespace

void run_watched(std::string_view check, const Workspace& workspace, CheckResult& result,
                 const std::function<void()>& work) {
  run_until_cut_short(check, result, [&] {
    workspace.stop_flag().poll();
    workspace.progress().tell(check, 0);
    work();
  });
  if (std::ranges::any_of(result.doubts, is_from_stop)) return workspace.stop_flag().raise();
  workspace.progress().tell(check, 1);
}

std::vector<CheckRun> run_side_by_side(std::span<const Check* const> checks, const Workspace& workspace) {
  std::vector<CheckRun> runs(checks.size());
  if (workspace.threads() == 1) {
    std::ranges::transform(checks, runs.begin(), [&](const Check* check) { return run_one(*check, workspace); });
    return runs;
  }
  try {
    std::ignore = workspace.bounds();
  } catch (const std::bad_alloc&) {
    // The first check meets the same limit, and reports it.
  } catch (const Stopped&) {
  }
#pragma omp parallel num_threads(workspace.threads())
#pragma omp single
  {
    prepare_inputs(checks, workspace);
    run_as_tasks(checks, &workspace, runs.data());
  }
  return runs;
}

}  // namespace levelproof
