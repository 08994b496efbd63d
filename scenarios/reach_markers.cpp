#include <fmt/core.h>

#include "scenarios/reach.h"

namespace levelproof {
namespace {

void check_requirements(const Reach& reach) {
  const Requirements& require = reach.workspace.profile().require;
  const std::vector<Marker>& markers = reach.level().markers;
  // A marker that is not there has no place; the origin keeps its fingerprint the same from level to level.
  const Vec3 nowhere;
  for (const auto& entry : require.least_counts) {
    const MarkerKind kind = entry.first;
    const auto count =
        std::ranges::count_if(markers, [&](const Marker& m) { return m.kind == kind && m.body == player_body; });
    if (count >= entry.second) continue;
    reach.add_finding("missing-marker", Severity::Error, std::string(name_of(kind)), nowhere,
                      fmt::format("the level has {} {} marker{}, and require.{} asks for {}", count, name_of(kind),
                                  count == 1 ? "" : "s", name_of(kind), entry.second));
  }
  for (const std::string& id : require.locked_doors) {
    bool is_there = false;
    for (const Marker& door : markers) {
      if (door.kind != MarkerKind::Door || door.id != id) continue;
      is_there = true;
      if (lock_of(reach.level(), door) != DoorLock::None) continue;
      reach.add_finding("missing-marker", Severity::Error, door.name, door.position,
                        fmt::format("{} must be locked, but there is no key_{}", door.name, id));
    }
    if (!is_there) {
      reach.add_finding("missing-marker", Severity::Error, "door_" + id, nowhere,
                        fmt::format("there is no door_{}, and require.locked_doors asks for one", id));
    }
  }
}

}  // namespace

void check_markers(Reach& reach) {
  check_requirements(reach);
  const std::vector<std::string>& must_lock = reach.workspace.profile().require.locked_doors;
  for (const Marker& door : reach.level().markers) {
    if (door.kind != MarkerKind::Door) continue;
    const DoorLock lock = lock_of(reach.level(), door);
    reach.has_keyed_doors = reach.has_keyed_doors || lock == DoorLock::HasKey;
    if (lock == DoorLock::None && std::ranges::find(must_lock, door.id) == must_lock.end()) {
      reach.add_finding("door-without-key", Severity::Warning, door.name, door.position,
                        fmt::format("{} has no key and is not locked, so it opens on touch", door.name));
    }
  }
  if (reach.has_keyed_doors) {
    reach.report.doubts.push_back({.message = "this version does not fetch keys: doors that have one stay shut, and "
                                              "what lies behind them is not judged"});
  }
  std::ranges::copy(add_links(reach.level(), reach.survey), std::back_inserter(reach.report.notes));
}

}  // namespace levelproof
