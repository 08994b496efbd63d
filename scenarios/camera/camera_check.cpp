#include "scenarios/camera/camera_check.h"

#include "core/parallel.h"
#include "level/naming/naming.h"
#include "level/see_through.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/camera/incidents.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/flights.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"
#include "sim/collision/shadows.h"

namespace levelproof {
namespace {

constexpr double deepest_m = 0.01;
constexpr std::size_t first_heading_ticks = 60;
constexpr double clearance_range_m = 0.5;
constexpr int min_blind_ticks = 30;
constexpr int ticks_per_room_search = 6;
// A snap is a jolt that takes the camera towards the player's head. It is a new one once the camera has eased out
// again.
constexpr double min_snap_speed = 4;  // m/s
constexpr double min_ease_out_m = 0.1;
constexpr std::size_t jitter_window_ticks = 150;
constexpr std::size_t min_snaps = 5;
constexpr double max_steady_turn_rad = radians(30);
constexpr double min_bump_speed = 1;  // m/s by which the player's rise or fall changes in a tick
constexpr double tour_shown_s = 60;
constexpr std::ptrdiff_t nook_approach_ticks = 180;
constexpr std::size_t nook_waiting_ticks = 30;
constexpr double nook_range_m = 2;

struct CameraLog {
  std::vector<CameraIncident> incidents{};
  std::vector<double> jerks{};  // m/s^3
  int frames = 0;
  int hidden = 0;
  int too_near = 0;
  double min_clearance = clearance_range_m;
  CameraState last;
  Work work;
  CameraTake take;
  std::vector<Pose> poses;
};

// A rig that snaps in once, as a spring arm does behind every door frame, does its job. It jitters when it keeps
// on while the player goes steadily. A sharp turn swings it into the walls, and a stair bumps it, on any level.
void find_jitter(const CameraRig& rig, const std::vector<CameraState>& frames, const std::vector<BodyState>& leg,
                 CameraLog& log) {
  const auto change = [&](std::size_t i) { return frames[i].velocity - frames[i - 1].velocity; };
  std::vector<CameraIncident> snaps;
  double last_reach = 0;
  double least_reach = 0;  // since the last snap
  for (std::size_t i = 2; i < frames.size(); ++i) {
    const Vec3 head = rig.head_of(leg[i]);
    const double reach = distance(frames[i].position, head);
    const double before = std::exchange(last_reach, reach);
    least_reach = std::min(least_reach, before);
    if (frames[i].cuts != frames[i - 2].cuts) continue;
    log.jerks.push_back(distance(change(i), change(i - 1)) * square(ticks_per_second));
    const double bump = (leg[i].feet.y - 2 * leg[i - 1].feet.y + leg[i - 2].feet.y) * ticks_per_second;
    std::erase_if(snaps, [&](const CameraIncident& snap) {
      return snap.tick + jitter_window_ticks < i || std::abs(bump) > min_bump_speed ||
             std::abs(frames[i].heading - frames[snap.tick].heading) > max_steady_turn_rad;
    });
    const bool is_snap = std::min((before - reach) * ticks_per_second, length(change(i))) >= min_snap_speed;
    if (!is_snap || before - least_reach < min_ease_out_m) continue;
    least_reach = reach;
    snaps.push_back({CameraFault::Jitter, leg[i].feet, 0, i, head, frames[i].position});
    if (snaps.size() < min_snaps) continue;
    for (const CameraIncident& snap : snaps) log.incidents.emplace_back(snap).size = static_cast<double>(snaps.size());
  }
}

std::vector<Pose> poses_of(const std::vector<CameraState>& frames) {
  return mapped(frames, [](const CameraState& frame) { return Pose{frame.position, frame.facing}; });
}

// Makes rigs, for any thread, that see through what the level's materials let sight through.
class RigMaker {
 public:
  RigMaker(const Workspace& workspace, const ReachSetup& setup) : workspace_(workspace), setup_(setup) {
    const Level& level = workspace.level();
    const auto is_clear = [&](const Mesh& mesh) {
      return mesh.category == glass_category || is_see_through(level, mesh);
    };
    if (workspace.profile().camera.rig != Rig::FirstPerson && std::ranges::any_of(level.meshes, is_clear))
      lines_.emplace(level, setup.doors, workspace.ray_scenes());
  }

  [[nodiscard]] CameraRig make() const {
    return {workspace_.world(), setup_.doors, workspace_.profile().camera, setup_.body, lines_ ? &*lines_ : nullptr};
  }

 private:
  const Workspace& workspace_;
  const ReachSetup& setup_;
  std::optional<Sightlines> lines_;
};

CameraLog log_of(CameraRig rig, const Camera& camera, const std::vector<BodyState>& leg) {
  const std::vector<CameraState> frames = simulate_camera(rig, leg);
  CameraLog log{.frames = static_cast<int>(frames.size()),
                .last = frames.back(),
                .work = rig.probe().work(),
                .take = {leg, frames},
                .poses = poses_of(frames)};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const CameraState& frame = frames[i];
    const auto add = [&](CameraFault fault, const Vec3& position, double size) {
      log.incidents.push_back({fault, position, size, i, rig.head_of(leg[i]), frame.position});
    };
    const double gap = rig.probe().gap_at(frame.position, std::max(log.min_clearance, 0.0));
    log.min_clearance = std::min(log.min_clearance, gap);
    if (gap < -deepest_m) add(CameraFault::Clip, frame.position, -gap);
    log.hidden += frame.hidden_ticks > 0 ? 1 : 0;
    if (frame.hidden_ticks >= min_blind_ticks) add(CameraFault::Blindness, leg[i].feet, frame.hidden_ticks * tick_s);
    const bool is_too_near = camera.rig != Rig::FirstPerson &&
                             horizontal_distance(frame.position, leg[i].feet) < camera.min_distance - deepest_m;
    log.too_near += is_too_near ? 1 : 0;
    if ((is_too_near || frame.hidden_ticks > 0) && i % ticks_per_room_search == 0 && !rig.has_room(leg[i]))
      add(CameraFault::Cramp, leg[i].feet, -rig.max_room(leg[i]));
  }
  find_jitter(rig, frames, leg, log);
  return log;
}

void record_tour(const std::vector<CameraLog>& logs, const Camera& camera, const Body& player, CheckResult& output) {
  const CameraTake& take = std::ranges::max_element(logs, {}, &CameraLog::frames)->take;
  output.recordings.push_back(
      take.recording("the camera on its tour", camera, player,
                     Excerpt::round(0, take.ticks(), 0, tour_shown_s, CameraTake::ticks_per_frame)));
}

// Where nobody has described the camera, what only the built-in rig does wrong says nothing about the game, and a tile
// map is taken to be seen from above.
std::vector<CameraIncident> incidents_to_report(const CheckContext& context, const std::vector<CameraLog>& logs,
                                                CheckResult& output) {
  const bool is_described = context.profile.camera != Camera{};
  std::vector<CameraIncident> incidents;
  bool has_left_out = false;
  for (const CameraLog& log : logs) {
    for (const CameraIncident& incident : log.incidents) {
      const bool is_about_level = incident.fault == CameraFault::Cramp || incident.fault == CameraFault::Clip;
      if (is_described || (is_about_level && context.level.frame.cell_size == 0)) {
        incidents.emplace_back(incident).take = &log.take;
      } else {
        has_left_out = true;
      }
    }
  }
  if (has_left_out) {
    output.notes.push_back({NoteKind::LeftOut,
                            "a third-person camera has trouble in places; if your game has one, set camera.rig to "
                            "\"planned\" or \"spring-arm\" to list them"});
  }
  return incidents;
}

void add_metrics(const std::vector<CameraLog>& logs, CheckResult& output) {
  const auto total = [&](const auto& of) {
    double sum = 0;
    for (const CameraLog& log : logs) sum += static_cast<double>(std::invoke(of, log));
    return sum;
  };
  const double frames = total(&CameraLog::frames);
  std::map<std::string, double>& metrics = output.metrics;
  metrics["camera.frames"] = frames;
  metrics["camera.hidden_percent"] = 100 * total(&CameraLog::hidden) / frames;
  metrics["camera.too_near_percent"] = 100 * total(&CameraLog::too_near) / frames;
  metrics["camera.least_clearance_m"] = std::ranges::min_element(logs, {}, &CameraLog::min_clearance)->min_clearance;
  metrics["camera.replans"] = total([](const CameraLog& log) { return log.last.replans; });
  metrics["camera.searches"] = total([](const CameraLog& log) { return log.last.searches; });
  metrics["camera.cuts"] = total([](const CameraLog& log) { return log.last.cuts; });
  metrics["camera.rays_per_frame"] = total([](const CameraLog& log) { return log.work.rays; }) / frames;
  metrics["camera.sweeps_per_frame"] = total([](const CameraLog& log) { return log.work.sweeps; }) / frames;
  metrics["camera.voxels_per_frame"] = total([](const CameraLog& log) { return log.work.voxels; }) / frames;
  std::vector<double> jerks{0};
  for (const CameraLog& log : logs) std::ranges::copy(log.jerks, std::back_inserter(jerks));
  metrics["camera.jerk_median"] = percentile_of(jerks, 50);
  metrics["camera.jerk_p95"] = percentile_of(jerks, 95);
}

// The nearest pose from which the body sees the marker; -1 if it gets to none.
int node_at(const ReachModel& model, const ComponentSet& reached, const Vec3& marker) {
  std::pair nearest{infinity, -1};
  model.for_each_node_in(Box{marker, marker}.grown(nook_range_m), [&](int index) {
    const Vec3 middle = model.graph().nodes()[index].feet + up(min_height(model.body()) / 2);
    const std::pair candidate{distance(middle, marker), index};
    if (candidate < nearest && reached.has(index) &&
        sees_marker(model.world(), model.controller().world_state(), middle, marker))
      nearest = candidate;
  });
  return nearest.second;
}

// A narrow space may hold no node, so the body walks on towards the marker.
BodyState nearest_to(const Vec3& marker, CharacterController& controller, const BodyState& start) {
  InputDriver driver(controller, start);
  driver.walk_towards(marker);
  return driver.state();
}

// The tour passes by small rooms, but the player must go wherever there is a marker. Returns the last seconds of a run
// to each of the player's markers at which the camera has no room.
std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace, CameraRig rig) {
  std::vector<std::vector<BodyState>> runs;
  if (workspace.profile().camera.rig == Rig::FirstPerson) return runs;
  const std::vector<int>& starts = reachable_ground(workspace).starts;
  const ReachSetup setup = workspace.unlocked_setup();
  ReachSolver& solver = workspace.solver(setup);
  CharacterController& controller = solver.model().controller();
  const ComponentSet reached(solver.graph(), solver.graph().components_from(starts));
  for (const Marker& marker : workspace.level().markers) {
    if (marker.body != player_body || marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Trigger) continue;
    const int node = node_at(solver.model(), reached, marker.position);
    if (node < 0 || rig.has_room(nearest_to(marker.position, controller, solver.graph().nodes()[node].state())))
      continue;
    const std::optional<Route> route = solver.travel(starts, node);
    if (!route) continue;
    const Route::Leg& last = route->legs.back();
    InputDriver driver(controller, last.start);
    driver.play(last.inputs);
    driver.walk_towards(marker.position);
    std::vector<BodyState>& run = runs.emplace_back(replay(controller, Route::Leg{last.start, driver.inputs()}));
    run.erase(run.begin(), run.end() - std::min(nook_approach_ticks, std::ssize(run)));
    run.insert(run.end(), nook_waiting_ticks, controller.step(run.back(), {}));
  }
  return runs;
}

CheckResult run_camera(const CheckContext& context) {
  CheckResult output;
  Tour tour = tour_of(context.workspace);
  if (tour.legs.empty()) {
    return {.why_not_checked = "the player has nowhere to go",
            .notes = {{NoteKind::LeftOut, "the camera was not checked, because the player has nowhere to go"}}};
  }
  output.follows_player = true;
  const RigMaker rigs(context.workspace, tour.setup);
  std::vector<Overflight> flights = fly_over(context.workspace, tour);
  if (tour.setup.body.flies) output.metrics["camera.flights"] = static_cast<double>(flights.size());
  for (Overflight& flight : flights) tour.legs.push_back(std::move(flight.states));
  std::ranges::move(runs_into_nooks(context.workspace, rigs.make()), std::back_inserter(tour.legs));
  std::vector<CameraLog> logs(tour.legs.size());
  parallel_for(static_cast<int>(logs.size()), context.workspace.threads(),
               [&](int leg) { logs[leg] = log_of(rigs.make(), context.profile.camera, tour.legs[leg]); });
  // `budget` follows the same camera, and need not run the rig again.
  context.workspace.camera_paths().get([&] {
    CameraPaths paths(tour_of(context.workspace).legs.size());
    for (std::size_t leg = 0; leg < paths.size(); ++leg) paths[leg] = std::move(logs[leg].poses);
    return paths;
  });
  record_tour(logs, context.profile.camera, tour.setup.body, output);
  report_camera_incidents(context.workspace, tour.setup, incidents_to_report(context, logs, output), output);
  add_metrics(logs, output);
  return output;
}

}  // namespace

std::vector<CameraState> simulate_camera(CameraRig& rig, const std::vector<BodyState>& leg) {
  assert(!leg.empty());
  std::vector<CameraState> frames{
      rig.start(leg.front(),
                bearing_of(leg[std::min<std::size_t>(leg.size() - 1, first_heading_ticks)].feet - leg.front().feet))};
  frames.reserve(leg.size());
  for (std::size_t tick = 1; tick < leg.size(); ++tick) frames.push_back(rig.step(frames.back(), leg[tick]));
  return frames;
}

const CameraPaths& camera_paths_of(Workspace& workspace) {
  return workspace.camera_paths().get([&] {
    const Tour& tour = tour_of(workspace);
    CameraPaths paths(tour.legs.size());
    const RigMaker rigs(workspace, tour.setup);
    parallel_for(static_cast<int>(paths.size()), workspace.threads(), [&](int leg) {
      CameraRig rig = rigs.make();
      paths[leg] = poses_of(simulate_camera(rig, tour.legs[leg]));
    });
    return paths;
  });
}

Check camera_check() {
  return {
      "camera",
      {{"camera-clip", Severity::Error, "The camera, or a corner of its near plane, is more than 1 cm inside a solid.",
        "Give the place more room, or lower camera.radius, camera.near_plane or camera.field_of_view."},
       {"camera-cramped", Severity::Warning,
        "With the player here, no place in range, at any bearing, has a clear line to its head, so the camera must "
        "come nearer than camera.min_distance.",
        "Widen or straighten the place, or lower camera.min_distance."},
       {"camera-blind", Severity::Warning, "The camera lost sight of the player's head for half a second or more.",
        "Widen the turn or the opening, move what is drawn in the way, or raise camera.max_speed."},
       {"camera-jitter", Severity::Warning,
        "The camera snapped in towards the player and eased out again, five times within 2.5 s of steady going.",
        "Smooth what the camera brushes past, for instance with a clip_* collider over a row of posts."}},
      run_camera,
      {SharedInput::Ground, SharedInput::Solver}};
}

}  // namespace levelproof
