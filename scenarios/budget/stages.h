// The parts of the `budget` check, which holds a level against one device at a time.
#pragma once

#include "metrics/costs/view_cost.h"
#include "scenarios/check.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// A message names this many of the costliest meshes or textures.
inline constexpr std::size_t costliest_in_message = 3;

// A frame of the played route.
struct RoutePose {
  double time;  // s
  Pose pose;
};

struct BudgetDetails {
  std::map<std::string, std::vector<RouteSample>> route_costs;  // by device
  bool has_unread_textures = false;
};

struct Budget {
  Workspace& workspace;
  CheckResult& output;
  BudgetDetails& details;
  const Renderables& renderables;
  const Device& device;
  bool is_spawn_guessed;

  // `budget.DEVICE.NAME` where there are several devices, and `budget.NAME` for the first.
  void set_metric(std::string_view name, double value) const;
  // `key` is the device's key for the limit that is broken.
  Finding& add_finding(std::string code, std::string_view key, const Vec3& position, const std::string& text) const;
};

// Returns whether any limit was held against anything.
bool check_views(const Budget& budget, const std::vector<RoutePose>& route);
bool check_lights(const Budget& budget);
bool check_memory(const Budget& budget);

// "12,345".
[[nodiscard]] std::string with_commas(double count);

}  // namespace levelproof
