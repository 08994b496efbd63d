// Declares the stages of the `budget` check, which compares a level with one device at a time.
#pragma once

#include "metrics/costs/view_cost.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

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

// Each returns whether the device sets a limit that it could check.
bool check_views(const Budget& budget, const std::vector<RoutePose>& route);
bool check_lights(const Budget& budget);
bool check_memory(const Budget& budget);

// Ray-casts a view in the materials' colours, lit from the eye, with each mesh outlined. The `marked` meshes are
// tinted.
[[nodiscard]] Picture picture_of(const DrawnScene& scene, const Pose& pose, const Lens& lens, std::vector<int> marked,
                                 int threads);

// "12,345".
[[nodiscard]] std::string with_commas(double count);

}  // namespace levelproof
