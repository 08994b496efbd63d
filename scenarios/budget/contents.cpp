// Checks the limits that do not depend on the view: lights on a mesh, and memory.
#include <fmt/core.h>

#include "core/text.h"
#include "metrics/costs/memory.h"
#include "scenarios/budget/stages.h"

namespace levelproof {
namespace {

constexpr std::size_t max_listed = 10;

bool check_memory_limit(const Budget& budget, std::string_view key, std::string_view what, const MemoryUse& use,
                        double limit) {
  const double size = use.total() / bytes_per_mb;
  if (use.unknown.empty()) budget.set_metric(key, size);
  if (size > limit) {
    const std::string largest = first_few(mapped(use.items, [](const MemoryItem& item) {
      return fmt::format("{} {:.2f} MB", item.name, item.bytes / bytes_per_mb);
    }));
    budget
        .add_finding(
            "over-budget", key, budget.workspace.bounds().centre(),
            fmt::format("the {} take {}{:.2f} MB, and device {} allows {} MB", what,
                        use.unknown.empty() ? "" : "at least ", size, budget.device.name, format_number(limit)))
        .message += use.items.size() > 1 ? "; largest: " + largest : "";
  }
  return std::isfinite(limit) && use.unknown.empty();
}

bool check_textures(const Budget& budget) {
  const Device& device = budget.device;
  const MemoryUse use = texture_memory_of(budget.workspace.level(), device);
  if (!use.unknown.empty() && !std::exchange(budget.details.has_unread_textures, true)) {
    budget.output.notes.push_back(
        {NoteKind::LeftOut,
         "texture memory is not checked, because these are missing or cannot be read: " + first_few(use.unknown)});
  }
  std::vector<MemoryItem> oversized = use.items;
  std::erase_if(oversized, [&](const MemoryItem& item) { return item.side <= device.texture_size; });
  if (!oversized.empty()) {
    const auto describe = [](const MemoryItem& item) { return fmt::format("{} ({})", item.name, item.side); };
    budget.add_finding("over-budget", "texture_size", budget.workspace.bounds().centre(),
                       fmt::format("device {} allows textures of {} pixels a side, and these are larger: {}",
                                   device.name, device.texture_size, first_few(mapped(oversized, describe))));
  }
  return check_memory_limit(budget, "texture_memory_mb", "textures", use, device.texture_memory_mb) ||
         (std::isfinite(device.texture_size) && !use.items.empty());
}

}  // namespace

bool check_lights(const Budget& budget) {
  const Level& level = budget.workspace.level();
  const DrawnScene& scene = budget.renderables.scene();
  const double limit = budget.device.lights_per_mesh;
  std::vector<int> crowded = scene.meshes();
  std::erase_if(crowded, [&](int mesh) { return budget.renderables[mesh].lights <= limit; });
  std::ranges::stable_sort(crowded, std::greater(), [&](int mesh) { return budget.renderables[mesh].lights; });
  keep_first(crowded, max_listed, "worst", "meshes with too many lights for " + budget.device.name, {"too-many-lights"},
             budget.output);
  for (const int index : crowded) {
    const Mesh& mesh = level.meshes[index];
    std::vector<Light> lights = level.lights;
    std::erase_if(lights, [&](const Light& light) { return !lights_up(light, mesh, scene.bounds_of(index)); });
    Finding& finding = budget.add_finding("too-many-lights", "lights_per_mesh", scene.bounds_of(index).centre(),
                                          fmt::format("{} is reached by {}, and device {} allows {}", mesh.name,
                                                      counted(std::ssize(lights), "light"), budget.device.name, limit));
    finding.message += ": " + first_few(mapped(lights, &Light::name));
    finding.subject = mesh.name;
  }
  return std::isfinite(limit);
}

bool check_memory(const Budget& budget) {
  const Device& device = budget.device;
  bool has_limit = check_memory_limit(budget, "mesh_memory_mb", "meshes",
                                      mesh_memory_of(budget.workspace.level(), device), device.mesh_memory_mb);
  has_limit = check_textures(budget) || has_limit;
  if (const std::optional<double> bytes = lightmap_bytes_of(budget.workspace))
    has_limit = check_memory_limit(budget, "lightmap_memory_mb", "lightmaps", {{{"atlases", *bytes}}},
                                   device.lightmap_memory_mb) ||
                has_limit;
  return has_limit;
}

}  // namespace levelproof
