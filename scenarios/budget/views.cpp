// Compares the costliest views of a level, and those along the played route, with a device's limits.
#include <fmt/format.h>

#include "core/text.h"
#include "level/naming/naming.h"
#include "level/positions.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/budget/stages.h"
#include "scenarios/budget/worst_view.h"

namespace levelproof {
namespace {

// With occlusion culling each view casts thousands of rays, so fewer views are tried.
constexpr double occlusion_thoroughness = 0.35;
// A search has been seen to fall 15% short of the true worst, so one that ends this near a limit is made again.
constexpr double near_limit_share = 0.8;
constexpr double thoroughness_near_limit = 10;
constexpr std::size_t max_costliest = 5;
constexpr std::size_t costliest_in_message = 3;
constexpr double furthest_extrapolation = 2;
constexpr double min_named_share = 0.01;
constexpr std::size_t max_layered_route_views = 150;

struct Limit {
  std::string_view key;
  double ViewCost::*field;
  double Device::*most;
  std::string_view noun;
};

constexpr std::array limits{Limit{"draw_calls", &ViewCost::draw_calls, &Device::draw_calls, "draw calls"},
                            Limit{"triangles", &ViewCost::triangles, &Device::triangles, "triangles"},
                            Limit{"vertices", &ViewCost::vertices, &Device::vertices, "vertices"},
                            Limit{"creatures", &ViewCost::creatures, &Device::creatures, "creatures"}};

double weight_of(const Budget& budget, int mesh, std::string_view key) {
  const Renderables::Entry& entry = budget.renderables[mesh];
  if (key == "triangles") return entry.triangles;
  if (key == "vertices") return entry.vertices;
  if (key == "transparent_layers") return entry.is_transparent ? 1 : 0;
  if (key != "frame_ms" || !budget.device.model) return key == "creatures" ? 0 : 1;
  const ViewCost own{.draw_calls = 1,
                     .triangles = entry.triangles,
                     .lights = 1.0 * entry.lights,
                     .transparent_meshes = entry.is_transparent ? 1.0 : 0};
  return frame_ms_of(*budget.device.model, own) - budget.device.model->base_ms;
}

// The picture marks the costliest kind.
View view_of(const Budget& budget, ViewCounter& counter, std::string_view key, const WorstView& worst, double limit) {
  std::ignore = counter.cost_of(worst.pose);
  std::map<std::string, std::pair<double, std::vector<int>>> kinds;
  double total = 0;
  for (const int mesh : counter.meshes()) {
    const double weight = weight_of(budget, mesh, key);
    if (weight <= 0) continue;
    auto& [sum, members] = kinds[asset_of(budget.workspace.level().meshes[mesh].name)];
    sum += weight;
    total += weight;
    members.push_back(mesh);
  }
  std::vector<std::pair<std::string, std::pair<double, std::vector<int>>>> ranked(kinds.begin(), kinds.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& kind) { return kind.second.first; });
  ranked.resize(std::min(ranked.size(), max_costliest));
  const Lens& lens = counter.lens();
  View view{budget.device.name, std::string(key),  worst.value,        limit,
            worst.pose.eye,     worst.pose.facing, lens.field_of_view, lens.aspect};
  for (const auto& [kind, cost] : ranked) {
    const auto copies = static_cast<int>(cost.second.size());
    view.costliest.push_back(
        {copies == 1 ? budget.workspace.level().meshes[cost.second.front()].name : kind, cost.first / total, copies});
  }
  view.picture =
      picture_of(budget.renderables.scene(), worst.pose, lens,
                 ranked.empty() ? std::vector<int>{} : ranked.front().second.second, budget.workspace.threads());
  return view;
}

// `breach` is empty if the view is within its limit.
void add_view(const Budget& budget, View view, std::string_view key, const std::string& breach) {
  CheckResult& output = budget.output;
  if (!breach.empty()) {
    std::vector<std::string> shares;
    for (std::size_t i = 0;
         i < std::min(view.costliest.size(), costliest_in_message) && view.costliest[i].share >= min_named_share; ++i) {
      const MeshCost& cost = view.costliest[i];
      shares.push_back(fmt::format("{}{} {:.0f}%", cost.copies > 1 ? fmt::format("{} x ", cost.copies) : "", cost.name,
                                   100 * cost.share));
    }
    const Vec3 facing = normalized(budget.workspace.level().frame.to_file(view.facing));
    Finding& finding = budget.add_finding("over-budget", key, view.position,
                                          fmt::format("the view from {} in the direction {} {}",
                                                      format_position(budget.workspace.level().frame, view.position),
                                                      format_position({}, facing), breach));
    if (!shares.empty()) finding.message += fmt::format("; costliest: {}", fmt::join(shares, ", "));
    if (budget.is_spawn_guessed) finding.severity = Severity::Warning;
    finding.view = static_cast<int>(output.views.size());
  }
  output.views.push_back(std::move(view));
}

void add_spread(const Budget& budget, std::string_view name, const std::vector<double>& values) {
  if (values.empty()) return;
  budget.set_metric(fmt::format("route_{}_median", name), percentile_of(values, 50));
  budget.set_metric(fmt::format("route_{}_p95", name), percentile_of(values, 95));
  budget.set_metric(fmt::format("route_{}_worst", name), std::ranges::max(values));
}

bool is_shown(const Budget& budget, const Measure& measure) {
  return measure.field != &ViewCost::frame_ms || budget.device.model;
}

void measure_route(const Budget& budget, ViewCounter& counter, const std::vector<RoutePose>& route, WorstViews& worst) {
  std::vector<ViewCost> costs;
  costs.reserve(route.size());
  for (const auto& [time, pose] : route) {
    worst.note(pose, costs.emplace_back(counter.cost_of(pose)));
    budget.details.route_costs[budget.device.name].push_back(
        {time, pose.eye, costs.back().draw_calls, costs.back().triangles});
  }
  for (const Measure& measure : measures) {
    if (is_shown(budget, measure)) add_spread(budget, measure.name, mapped(costs, measure.field));
  }
}

void add_ground_layer(const Budget& budget, const WorstViews& worst, std::string measure, double PlaceCost::*field,
                      double limit) {
  const Body body = budget.workspace.unlocked_setup().body;
  GroundLayer layer{std::move(measure), budget.device.name};
  if (std::isfinite(limit)) layer.limit = limit;
  layer.squares.reserve(worst.places.size());
  for (const PlaceCost& place : worst.places) {
    layer.squares.push_back({place.head - up(body.height - body.radius), static_cast<float>(worst.pitch),
                             static_cast<float>(place.*field)});
  }
  budget.output.ground_layers.push_back(std::move(layer));
}

void check_layers(const Budget& budget, ViewCounter& counter, const std::vector<RoutePose>& route,
                  std::vector<Pose> poses) {
  for (std::size_t i = 0; i < route.size(); i += route.size() / max_layered_route_views + 1)
    poses.push_back(route[i].pose);
  WorstView worst{0};
  for (const Pose& pose : poses) {
    if (const double layers = counter.transparent_layers(pose); layers > worst.value) worst = {layers, pose};
  }
  budget.set_metric("worst_transparent_layers", worst.value);
  const double limit = budget.device.transparent_layers;
  if (worst.value <= limit) return;
  add_view(budget, view_of(budget, counter, "transparent_layers", worst, limit), "transparent_layers",
           fmt::format("has {} transparent layers over one another, and device {} allows {}", worst.value,
                       budget.device.name, limit));
}

// A prediction within the model's own error of the target is a doubt, not a finding.
bool check_frame_time(const Budget& budget, ViewCounter& counter, const WorstViews& views) {
  const WorstView& worst = views.of(&ViewCost::frame_ms);
  const Device& device = budget.device;
  if (!device.model || device.target_fps <= 0) return false;
  for (const FrameTerm& term : frame_terms) {
    const WorstView& view = views.of(term.count);
    if (view.value <= furthest_extrapolation * *device.model.*term.most) continue;
    budget.output.doubts.push_back(
        {"over-budget", device.name + ": target_fps", view.pose.eye,
         fmt::format("the view from {} has {} {}, but no frame that {} was calibrated on had over {}, so its time is "
                     "not judged",
                     format_position(budget.workspace.level().frame, view.pose.eye), with_commas(view.value), term.noun,
                     device.name, with_commas(*device.model.*term.most)),
         DoubtKind::Imprecise});
    return true;
  }
  const double limit = 1000 / device.target_fps;
  const double error = device.model->error_ms;
  const std::string text =
      fmt::format("is predicted to take {:.1f} ms, give or take {:.1f}, and {} has {:.1f} ms for {} frames a second",
                  worst.value, error, device.name, limit, format_number(device.target_fps));
  add_view(budget, view_of(budget, counter, "frame_ms", worst, limit), "target_fps",
           worst.value - error > limit ? text : "");
  if (std::abs(worst.value - limit) <= error) {
    budget.output.doubts.push_back(
        {"over-budget", device.name + ": target_fps", worst.pose.eye,
         fmt::format("the view from {} {}", format_position(budget.workspace.level().frame, worst.pose.eye), text),
         DoubtKind::Imprecise});
  }
  return true;
}

WorstViews find_worst_views(const Device& device, CameraPlaces& places, ViewCounter& counter, int threads) {
  const double thoroughness = device.culling == Culling::Occlusion ? occlusion_thoroughness : 1;
  WorstViews worst = search_views(places, counter, thoroughness, threads);
  const auto is_near = [&](const Limit& limit) {
    const double value = worst.of(limit.field).value;
    return value <= device.*limit.most && value > near_limit_share * device.*limit.most;
  };
  if (std::ranges::none_of(limits, is_near)) return worst;
  const WorstViews closer = search_views(places, counter, thoroughness * thoroughness_near_limit, threads);
  worst.views += closer.views;
  for (const WorstView& view : closer.by_measure) worst.note(view.pose, counter.cost_of(view.pose));
  return worst;
}

}  // namespace

bool check_views(const Budget& budget, const std::vector<RoutePose>& route) {
  const Device& device = budget.device;
  CameraPlaces places(budget.workspace);
  if (places.area() == 0) {
    budget.output.doubts.push_back(
        {.code = "over-budget",
         .message = fmt::format("the player has nowhere to stand, so no view was counted for device {}", device.name),
         .kind = DoubtKind::Blocked});
    return false;
  }
  ViewCounter counter(budget.renderables, device, budget.workspace.profile().camera);
  WorstViews worst = find_worst_views(device, places, counter, budget.workspace.threads());
  measure_route(budget, counter, route, worst);
  add_ground_layer(budget, worst, "draw_calls", &PlaceCost::draw_calls, device.draw_calls);
  add_ground_layer(budget, worst, "triangles", &PlaceCost::triangles, device.triangles);
  budget.set_metric("views", static_cast<double>(worst.views));
  for (const Measure& measure : measures) {
    if (is_shown(budget, measure))
      budget.set_metric(fmt::format("worst_{}", measure.name), worst.of(measure.field).value);
  }
  bool has_limit = std::isfinite(device.transparent_layers);
  for (const Limit& limit : limits) {
    const WorstView& view = worst.of(limit.field);
    const double most = device.*limit.most;
    has_limit = has_limit || std::isfinite(most);
    if (view.value <= most && &limit != limits.data()) continue;
    const std::string breach = fmt::format("has {} {}, and device {} allows {}", with_commas(view.value), limit.noun,
                                           device.name, with_commas(most));
    add_view(budget, view_of(budget, counter, limit.key, view, most), limit.key, view.value > most ? breach : "");
  }
  check_layers(budget, counter, route, worst.see_through);
  return check_frame_time(budget, counter, worst) || has_limit;
}

}  // namespace levelproof
