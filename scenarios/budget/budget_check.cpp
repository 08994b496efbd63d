// The `budget` check finds where a level costs more than a device allows, in draw calls, triangles, lights or memory.
#include <fmt/core.h>

#include "level/profile/device.h"
#include "scenarios/budget/stages.h"
#include "scenarios/shared/built_in_checks.h"

namespace levelproof {
namespace {

constexpr std::size_t min_ticks_per_sample = 10;
constexpr std::size_t max_route_samples = 3000;

std::vector<RoutePose> played_route(Workspace& workspace) {
  const CameraPaths& camera_paths = camera_paths_of(workspace);
  std::size_t ticks = 0;
  for (const std::vector<Pose>& poses : camera_paths) ticks += poses.size();
  const std::size_t stride = std::max(min_ticks_per_sample, ticks / max_route_samples);
  std::vector<RoutePose> route;
  std::size_t tick = 0;
  for (const std::vector<Pose>& poses : camera_paths) {
    for (const Pose& pose : poses) {
      if (tick % stride == 0) route.push_back({static_cast<double>(tick) * tick_s, pose});
      ++tick;
    }
  }
  return route;
}

CheckResult run_budget(const CheckContext& context) {
  constexpr const char* why_idle = "nothing is drawn, or no device sets a limit that could be checked";
  Workspace& workspace = context.workspace;
  const Renderables renderables(context.level, context.profile, workspace.doors(Doors::Unlocked),
                                workspace.ray_scenes(), workspace.threads());
  if (renderables.scene().meshes().empty()) return {why_idle};
  CheckResult output;
  BudgetDetails details;
  const std::vector<RoutePose> route = played_route(workspace);
  bool has_limit = false;
  for (const Device& device : context.profile.devices) {
    const Budget budget{workspace, output, details, renderables, device, reachable_ground(workspace).is_spawn_guessed};
    if (device.culling == Culling::Portals && renderables.graph() == nullptr)
      output.notes.push_back(
          {NoteKind::Assumed,
           fmt::format("the level has no sound graph of rooms and portals, so device {} culls by the frustum alone",
                       device.name)});
    if (const double passes = (device.stereo ? 2 : 1) + device.shadow_passes; passes > 1)
      budget.set_metric("passes", passes);
    bool is_checked = check_views(budget, route);
    is_checked = check_lights(budget) || is_checked;
    is_checked = check_memory(budget) || is_checked;
    if (!is_checked)
      output.notes.push_back(
          {NoteKind::LeftOut, fmt::format("device {} sets no limit that could be checked", device.name)});
    has_limit = has_limit || is_checked;
  }
  if (!has_limit) output.why_not_checked = why_idle;
  output.follows_player = has_limit;
  output.add_details = [details = std::move(details)](Report& report) mutable {
    report.route_costs = std::move(details.route_costs);
    if (details.has_unread_textures) report.checks["budget.texture_memory"] = Verdict::NotChecked;
  };
  return output;
}

}  // namespace

void Budget::set_metric(std::string_view name, double value) const {
  const std::vector<Device>& devices = workspace.profile().devices;
  if (&device == devices.data()) output.metrics[fmt::format("budget.{}", name)] = value;
  if (devices.size() > 1) output.metrics[fmt::format("budget.{}.{}", device.name, name)] = value;
}

// The default device's estimated limits are not the user's own budget, so breaking them is only a warning.
Finding& Budget::add_finding(std::string code, std::string_view key, const Vec3& position,
                             const std::string& text) const {
  const auto source = device.sources.find(std::string(key));
  const bool is_estimate = source != device.sources.end() && source->second == estimated;
  const Severity severity = is_estimate && device.name == default_device ? Severity::Warning : Severity::Error;
  return output.findings.emplace_back(Finding{std::move(code), severity, fmt::format("{}: {}", device.name, key), "",
                                              position, text + (is_estimate ? " (that limit is an estimate)" : "")});
}

std::string with_commas(double count) {
  std::string text = fmt::format("{:.0f}", count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return text;
}

Check budget_check() {
  return {
      "budget",
      {{"over-budget", Severity::Error,
        "From a place that the camera gets to, a view costs more than the device allows, or the level takes more "
        "memory. "
        "The finding has the camera's pose, a picture from it, and the meshes that cost most.",
        "Merge, simplify or remove the costliest meshes, or block the line of sight. If your game culls or batches "
        "more "
        "than the device says, set device.culling, device.static_batching or device.instancing."},
       {"too-many-lights", Severity::Error,
        "More lights have this mesh within their range than the device can apply to one mesh. A light with no range "
        "reaches every mesh.",
        "Shorten the lights' ranges, bake some of them, or split the mesh."}},
      run_budget,
      {SharedInput::Ground, SharedInput::Rooms, SharedInput::Solver}};
}

}  // namespace levelproof
