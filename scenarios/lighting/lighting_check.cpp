// The `lighting` check tests that the player's routes are lit, and that no light leaks between rooms.
#include <fmt/core.h>

#include "core/parallel.h"
#include "core/text.h"
#include "level/positions.h"
#include "scenarios/lighting/lightmaps.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/camera_places.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/tour.h"
#include "sim/lightmap/light_leaks.h"

namespace levelproof {
namespace {

constexpr double step_m = 0.5;
constexpr std::size_t steps_per_task = 16;
// The shadow of a column, or a dim corner, is no dark route.
constexpr double shortest_dark_m = 5;
constexpr std::array body_shares{0.5, 0.9};  // of its height: the brighter counts
constexpr double same_spot_m = 3;
constexpr double faintest_leak_lx = 0.01;
constexpr std::size_t max_listed = 20;
// The light layer is only for display, so with many lamps it gets coarser instead of slower.
constexpr double finest_layer_pitch_m = 1;
constexpr double layer_lamp_visits = 2e6;
constexpr double min_layer_squares = 500;
constexpr double max_layer_squares = 10'000;

struct Footstep {
  Vec3 feet{};
  double lx = 0;
};

struct DarkStretch {
  Vec3 middle{};
  double length = 0;  // m between its ends
  double max_lx = 0;
};

std::vector<Footstep> footsteps_of(const std::vector<BodyState>& leg) {
  std::vector<Footstep> steps;
  for (const BodyState& state : leg) {
    if (steps.empty() || distance(state.feet, steps.back().feet) >= step_m) steps.push_back({state.feet});
  }
  return steps;
}

// A body has a side that faces each lamp, so no cosine applies.
double light_on_body(const std::vector<const Light*>& lamps, const lightmap::Shadows& shadows, const Vec3& feet,
                     double height) {
  double most = 0;
  for (const double share : body_shares) {
    const Vec3 point = feet + up(share * height);
    double lx = 0;
    for (const Light* lamp : lamps) {
      const lightmap::Beam beam = lightmap::beam_of(*lamp, point, shadows.span());
      const double brightness = lightmap::brightness_of(beam.light);
      if (brightness > 0 && !shadows.rays().blocks(point, beam.source)) lx += brightness;
    }
    most = std::max(most, lx);
  }
  return most;
}

// Its length is measured straight from its first step to its farthest, so that pacing about in a corner adds nothing.
DarkStretch stretch_of(std::span<const Footstep> steps) {
  assert(!steps.empty());
  const auto farthest = std::ranges::max_element(
      steps, {}, [&](const Footstep& step) { return distance(step.feet, steps.front().feet); });
  const Vec3 halfway = lerp(steps.front().feet, farthest->feet, 0.5);
  const Footstep middle =
      std::ranges::min(steps, {}, [&](const Footstep& step) { return distance(step.feet, halfway); });
  return {middle.feet, distance(farthest->feet, steps.front().feet), std::ranges::max(steps, {}, &Footstep::lx).lx};
}

void add_dark_stretches(const std::vector<Footstep>& steps, double dark_lx, std::vector<DarkStretch>& stretches,
                        std::vector<Vec3>& points) {
  const auto is_dark = [&](const Footstep& step) { return step.lx < dark_lx; };
  for (auto first = std::ranges::find_if(steps, is_dark); first != steps.end();) {
    const auto last = std::find_if_not(first, steps.end(), is_dark);
    const DarkStretch stretch = stretch_of({first, last});
    for (; first != last; ++first) {
      if (stretch.length < shortest_dark_m) continue;
      stretches.push_back(stretch);
      points.push_back(first->feet);
    }
    first = std::find_if(last, steps.end(), is_dark);
  }
}

// An inferred room has no name that the user would know.
std::string name_of_room(const RoomGraph& graph, int room) {
  return room < 0 || graph.is_inferred ? "" : graph.rooms[room].name;
}

void report_dark_stretch(const CheckContext& context, const DarkStretch& stretch, CheckResult& output) {
  const Rooms& rooms = context.workspace.rooms();
  const std::string room = name_of_room(rooms.graph, rooms.index.room_at(stretch.middle + up(step_m)));
  output.findings.push_back(
      {"dark-route", Severity::Warning, room, std::string(player_body), stretch.middle,
       fmt::format("{} goes {:.1f} m through the dark at {}{}: it gets at most {} lx, and lighting.dark is {} lx",
                   player_body, stretch.length, format_position(context.level.frame, stretch.middle),
                   room.empty() ? "" : " in " + room, format_number(stretch.max_lx),
                   format_number(context.profile.lighting.dark))});
}

void check_routes(const CheckContext& context, const lightmap::Shadows& shadows, CheckResult& output) {
  const Tour& tour = tour_of(context.workspace);
  if (tour.legs.empty()) {
    output.notes.push_back(
        {NoteKind::LeftOut, "dark routes were not looked for, because the player has nowhere to go", {"dark-route"}});
    return;
  }
  const Lighting& settings = context.profile.lighting;
  std::vector<DarkStretch> stretches;
  std::vector<Vec3> points;
  std::vector<double> all_lx;
  for (const std::vector<BodyState>& leg : tour.legs) {
    std::vector<Footstep> steps = footsteps_of(leg);
    parallel_for(static_cast<int>((steps.size() - 1) / steps_per_task + 1), context.workspace.threads(), [&](int task) {
      const std::span<Footstep> rest = std::span(steps).subspan(task * steps_per_task);
      const std::span<Footstep> some = rest.first(std::min(rest.size(), steps_per_task));
      const double height = tour.setup.body.height;
      Box bounds;
      for (const Footstep& step : some) bounds.add(Box{step.feet, step.feet + up(height)});
      const std::vector<const Light*> lamps = lightmap::lamps_near(context.level.lights, bounds);
      for (Footstep& step : some) step.lx = settings.ambient + light_on_body(lamps, shadows, step.feet, height);
    });
    add_dark_stretches(steps, settings.dark, stretches, points);
    std::ranges::transform(steps, std::back_inserter(all_lx), &Footstep::lx);
  }
  for (const DarkStretch& stretch :
       worst_of_each_cluster(stretches, points, same_spot_m, &DarkStretch::length, max_listed, "dark-route", output))
    report_dark_stretch(context, stretch, output);
  std::ranges::sort(all_lx);
  const auto dark_steps = std::ranges::lower_bound(all_lx, settings.dark) - all_lx.begin();
  output.metrics["lighting.route_median_lx"] = all_lx[all_lx.size() / 2];
  output.metrics["lighting.route_dark_percent"] =
      100 * static_cast<double>(dark_steps) / static_cast<double>(all_lx.size());
}

void check_leaks(const CheckContext& context, const lightmap::Shadows& shadows, CheckResult& output) {
  const Rooms& rooms = context.workspace.rooms();
  const std::vector<lightmap::Leak> leaks =
      lightmap::find_leaks(context.level, rooms, shadows, std::max(context.profile.lighting.dark, faintest_leak_lx),
                           context.workspace.threads());
  const std::vector<Vec3> cracks = mapped(leaks, &lightmap::Leak::crack);
  for (const lightmap::Leak& leak :
       worst_of_each_cluster(leaks, cracks, same_spot_m, &lightmap::Leak::lx, max_listed, "light-leak", output)) {
    const std::string& lamp = context.level.lights[leak.lamp].name;
    const std::string room = name_of_room(rooms.graph, leak.room);
    output.findings.push_back(
        {"light-leak", Severity::Warning, lamp, "", leak.crack,
         fmt::format("{} shines into {} through a crack {} m wide at {}, and gives {} lx at {}",
                     lamp.empty() ? "a light" : lamp, room.empty() ? "another room" : room, format_number(leak.width),
                     format_position(context.level.frame, leak.crack), format_number(leak.lx),
                     format_position(context.level.frame, leak.landing))});
  }
}

void add_light_layer(const CheckContext& context, const lightmap::Shadows& shadows, CheckResult& output) {
  Workspace& workspace = context.workspace;
  const CameraPlaces places(workspace);
  const Body body = workspace.unlocked_setup().body;
  const double count = std::clamp(layer_lamp_visits / static_cast<double>(context.level.lights.size()),
                                  min_layer_squares, max_layer_squares);
  const double pitch = std::max(finest_layer_pitch_m, std::sqrt(places.area() / count));
  const std::vector<Vec3> heads = places.heads(pitch);
  const Lighting& settings = context.profile.lighting;
  GroundLayer layer{"light", std::string(player_body), settings.dark, std::vector<GroundValue>(heads.size())};
  parallel_for(static_cast<int>(heads.size()), workspace.threads(), [&](int i) {
    const Vec3 feet = heads[i] - up(body.height - body.radius);
    const std::vector<const Light*> lamps = lightmap::lamps_near(context.level.lights, {feet, feet + up(body.height)});
    const double lx = settings.ambient + light_on_body(lamps, shadows, feet, body.height);
    layer.squares[i] = {feet, static_cast<float>(pitch), static_cast<float>(lx)};
  });
  if (!heads.empty()) output.ground_layers.push_back(std::move(layer));
}

double bytes_of(const lightmap::Layout& layout) { return layout.texels() * lightmap::bytes_per_texel; }

CheckResult run_lighting(const CheckContext& context) {
  if (context.level.lights.empty()) return {"the level has no lights"};
  CheckResult output;
  output.follows_player = true;
  const lightmap::Shadows shadows(context.level, context.workspace.ray_scenes());
  const lightmap::Layout layout = lightmap_layout_of(context.workspace, shadows);
  context.workspace.lightmap_bytes().get([&] { return bytes_of(layout); });
  describe_layout(context.workspace, shadows, layout, output);
  run_until_cut_short("lighting", output, [&] {
    check_routes(context, shadows, output);
    check_leaks(context, shadows, output);
    add_light_layer(context, shadows, output);
  });
  return output;
}

}  // namespace

std::optional<double> lightmap_bytes_of(Workspace& workspace) {
  if (workspace.level().lights.empty()) return std::nullopt;
  return workspace.lightmap_bytes().get([&] {
    return bytes_of(lightmap_layout_of(workspace, lightmap::Shadows(workspace.level(), workspace.ray_scenes())));
  });
}

Check lighting_check() {
  return {"lighting",
          {{"dark-route", Severity::Warning,
            "For 5 m or more of the player's way, the light on its body stays below lighting.dark.",
            "Add a light or lengthen one's range. If the game has light that the file lacks, set lighting.ambient."},
           {"light-leak", Severity::Warning,
            "A light shines into another room through a crack, up to 0.2 m wide, that is no part of a portal.",
            "Close the crack, or let the pieces on either side of it overlap."}},
          run_lighting,
          {SharedInput::Ground, SharedInput::Rooms, SharedInput::Solver}};
}

}  // namespace levelproof
