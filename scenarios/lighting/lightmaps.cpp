#include "scenarios/lighting/lightmaps.h"

#include <fmt/core.h>

#include <set>

#include "core/parallel.h"
#include "core/text.h"
#include "metrics/costs/memory.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/tour.h"

namespace levelproof {
namespace {

constexpr double eye_pitch_m = 1.5;
constexpr int view_columns = 16;
constexpr int view_rows = 9;

struct Glance {
  Vec3 eye;
  Vec3 facing;  // horizontal
};

// The player's own eyes stand in for the camera, which stays near them: the camera rig would cost more than all the
// rest.
std::vector<Glance> glances_of(const Tour& tour) {
  std::vector<Glance> glances;
  for (const std::vector<BodyState>& leg : tour.legs) {
    Vec3 last = leg.front().feet;
    for (const BodyState& state : leg) {
      if (horizontal_distance(state.feet, last) < eye_pitch_m) continue;
      glances.push_back(
          {state.feet + up(eye_height(tour.setup.body.height)), normalized(horizontal(state.feet - last))});
      last = state.feet;
    }
  }
  return glances;
}

// A level that is too large to be played through can still be baked.
std::vector<Glance> glances_of(Workspace& workspace) {
  try {
    return glances_of(tour_of(workspace));
  } catch (const GridTooLarge&) {
    return {};
  }
}

int atlases_seen(const Glance& glance, const Camera& camera, const lightmap::Shadows& shadows,
                 const lightmap::Layout& layout) {
  const double tall = 2 * std::tan(radians(camera.field_of_view) / 2);
  std::vector<Vec3> ends;
  for (int row = 0; row < view_rows; ++row) {
    for (int column = 0; column < view_columns; ++column) {
      const Vec3 direction = glance.facing + up(tall * (row / (view_rows - 1.0) - 0.5)) +
                             left_of(glance.facing) * (tall * camera.aspect * (column / (view_columns - 1.0) - 0.5));
      ends.push_back(glance.eye + direction * shadows.span());
    }
  }
  std::set<int> atlases;
  for (const std::optional<RayHit>& hit : shadows.rays().first_hits(glance.eye, ends)) {
    if (!hit) continue;
    const Face face = shadows.face_of(*hit);
    if (const int chart = layout.chart_of[face.mesh][face.triangle]; chart >= 0)
      atlases.insert(layout.charts[chart].atlas);
  }
  return static_cast<int>(atlases.size());
}

void add_view_metrics(Workspace& workspace, const lightmap::Shadows& shadows, const lightmap::Layout& layout,
                      CheckResult& output) {
  const std::vector<Glance> glances = glances_of(workspace);
  if (glances.empty()) {
    output.notes.push_back(
        {NoteKind::Assumed, "the player has no tour of the level, so every surface gets the full texel density"});
    return;
  }
  std::vector<int> counts(glances.size(), static_cast<int>(layout.atlases.size()));
  if (layout.atlases.size() > 1) {
    parallel_for(static_cast<int>(glances.size()), workspace.threads(),
                 [&](int i) { counts[i] = atlases_seen(glances[i], workspace.profile().camera, shadows, layout); });
  }
  double sum = 0;
  for (const int count : counts) sum += count;
  output.metrics["lighting.atlases_per_view_mean"] = sum / static_cast<double>(counts.size());
  output.metrics["lighting.atlases_per_view_worst"] = std::ranges::max(counts);
}

}  // namespace

lightmap::Layout lightmap_layout_of(Workspace& workspace, const lightmap::Shadows& shadows) {
  const std::vector<Vec3> eyes = mapped(glances_of(workspace), &Glance::eye);
  return lightmap::lay_out(workspace.level(), workspace.rooms(), shadows, eyes, workspace.profile().lighting,
                           workspace.threads());
}

void describe_layout(Workspace& workspace, const lightmap::Shadows& shadows, const lightmap::Layout& layout,
                     CheckResult& output) {
  output.metrics["lighting.lights"] = static_cast<double>(workspace.level().lights.size());
  output.metrics["lighting.charts"] = static_cast<double>(layout.charts.size());
  output.metrics["lighting.atlases"] = static_cast<double>(layout.atlases.size());
  output.metrics["lighting.atlas_memory_mb"] = layout.texels() * lightmap::bytes_per_texel / bytes_per_mb;
  output.metrics["lighting.atlas_fill_percent"] = 100 * layout.fill();
  output.metrics["lighting.atlas_cover_percent"] = 100 * layout.cover();
  add_view_metrics(workspace, shadows, layout, output);
  if (layout.shrunk_charts > 0) {
    output.notes.push_back({NoteKind::Remark, fmt::format("the texel density of {} was lowered to fit in one atlas",
                                                          counted(layout.shrunk_charts, "large surface"))});
  }
  for (const std::string& name :
       lightmap::unused_scales(workspace.level(), workspace.rooms().graph, workspace.profile().lighting))
    output.notes.push_back(
        {NoteKind::Remark, fmt::format("lighting.scales.{} names no room, mesh or category of this level", name)});
}

}  // namespace levelproof
