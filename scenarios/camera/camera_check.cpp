#include "scenarios/camera/camera_check.h"

#include <fmt/core.h>

#include "core/parallel.h"
#include "core/text.h"
#include "level/positions.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/camera/recordings.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/flights.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

constexpr double deepest_m = 0.01;
constexpr std::size_t first_heading_ticks = 60;
constexpr double clearance_range_m = 0.5;
constexpr int min_blind_ticks = 20;
constexpr int ticks_per_room_search = 6;
constexpr double same_spot_m = 3;
constexpr std::size_t max_listed = 20;
// A shake is a change of velocity, against the player's, that undoes the last one.
constexpr double min_shake = 4;  // m/s in a tick
constexpr int jitter_window_ticks = 60;
constexpr std::size_t min_shakes = 4;
constexpr int ticks_per_frame = 4;
constexpr double tour_shown_s = 60;
constexpr double lead_in_s = 4;
constexpr double lead_out_s = 2;
constexpr std::ptrdiff_t nook_approach_ticks = 180;
constexpr std::size_t nook_waiting_ticks = 30;
constexpr double nook_range_m = 2;

// One frame at which something was wrong. A larger `size` is worse.
struct Incident {
  Vec3 position;
  double size;
  std::size_t tick;
  const CameraTake* take = nullptr;
};

struct CameraLog {
  std::vector<Incident> clips{};
  std::vector<Incident> cramps{};
  std::vector<Incident> blinds{};
  std::vector<Incident> jitters{};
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

void find_jitter(const std::vector<CameraState>& frames, const std::vector<BodyState>& leg, CameraLog& log) {
  const auto change = [&](std::size_t i) { return frames[i].velocity - frames[i - 1].velocity; };
  std::vector<std::size_t> shakes;
  Vec3 last_jolt;
  for (std::size_t i = 2; i < frames.size(); ++i) {
    if (frames[i].cuts != frames[i - 2].cuts) continue;
    log.jerks.push_back(distance(change(i), change(i - 1)) * square(ticks_per_second));
    const Vec3 jolt = change(i) - (leg[i].feet - leg[i - 1].feet * 2 + leg[i - 2].feet) * ticks_per_second;
    if (std::min(length(jolt), length(change(i))) < min_shake) continue;
    if (dot(jolt, std::exchange(last_jolt, jolt)) < 0) shakes.push_back(i);
    std::erase_if(shakes, [&](std::size_t tick) { return tick + jitter_window_ticks < i; });
    if (shakes.size() >= min_shakes) log.jitters.push_back({leg[i].feet, static_cast<double>(shakes.size()), i});
  }
}

std::vector<Pose> poses_of(const std::vector<CameraState>& frames) {
  return mapped(frames, [](const CameraState& frame) { return Pose{frame.position, frame.facing}; });
}

CameraLog log_of(const World& world, const ReachSetup& setup, const Camera& camera, const std::vector<BodyState>& leg) {
  CameraRig rig(world, setup.doors, camera, setup.body);
  const std::vector<CameraState> frames = simulate_camera(rig, leg);
  CameraLog log{.frames = static_cast<int>(frames.size()),
                .last = frames.back(),
                .work = rig.probe().work(),
                .take = {leg, frames},
                .poses = poses_of(frames)};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const CameraState& frame = frames[i];
    const double gap = rig.probe().gap_at(frame.position, std::max(log.min_clearance, 0.0));
    log.min_clearance = std::min(log.min_clearance, gap);
    if (gap < -deepest_m) log.clips.push_back({frame.position, -gap, i});
    log.hidden += frame.hidden_ticks > 0 ? 1 : 0;
    if (frame.hidden_ticks >= min_blind_ticks) log.blinds.push_back({leg[i].feet, frame.hidden_ticks * tick_s, i});
    const bool is_too_near = camera.rig != Rig::FirstPerson &&
                             horizontal_distance(frame.position, leg[i].feet) < camera.min_distance - deepest_m;
    log.too_near += is_too_near ? 1 : 0;
    if ((is_too_near || frame.hidden_ticks > 0) && i % ticks_per_room_search == 0 && !rig.has_room(leg[i]))
      log.cramps.push_back({leg[i].feet, -rig.max_room(leg[i]), i});
  }
  find_jitter(frames, leg, log);
  return log;
}

struct CameraRun {
  const std::vector<CameraLog>& logs;
  const Profile& profile;
  const Body& player;
  const Frame& frame;
};

void record_incident(const CameraRun& camera_run, const Incident& incident, Finding& finding, CheckResult& output) {
  // A jolt lasts one tick, so its recording has every tick and is shorter.
  const int stride = finding.code == "camera-jitter" ? 1 : ticks_per_frame;
  const double share = static_cast<double>(stride) / ticks_per_frame;
  const auto tick = static_cast<int>(incident.tick);
  const Excerpt excerpt = Excerpt::round(tick, incident.take->ticks(), lead_in_s * share, lead_out_s * share, stride);
  finding.motion_hash = incident.take->hash(excerpt);
  if (is_switched_off(camera_run.profile, finding.code)) return;
  finding.recording = static_cast<int>(output.recordings.size());
  finding.moment = excerpt.seconds_to(tick);
  output.recordings.push_back(incident.take->recording(recording_name(finding, camera_run.frame),
                                                       camera_run.profile.camera, camera_run.player, excerpt));
}

void record_tour(const CameraRun& camera_run, CheckResult& output) {
  const CameraTake& take =
      std::ranges::max_element(camera_run.logs, {}, [](const CameraLog& log) { return log.frames; })->take;
  output.recordings.push_back(take.recording("the camera on its tour", camera_run.profile.camera, camera_run.player,
                                             Excerpt::round(0, take.ticks(), 0, tour_shown_s, ticks_per_frame)));
}

// Adds one finding for the worst frame of each cluster of incidents.
template <typename Describe>
void report_incidents(const CameraRun& camera_run, std::vector<Incident> CameraLog::*kind, const Finding& pattern,
                      const Describe& describe, CheckResult& output) {
  std::vector<Incident> all;
  for (const CameraLog& log : camera_run.logs) {
    for (const Incident& incident : log.*kind) all.emplace_back(incident).take = &log.take;
  }
  const std::vector<Vec3> points = mapped(all, &Incident::position);
  for (const Incident& incident :
       worst_of_each_cluster(all, points, same_spot_m, &Incident::size, max_listed, pattern.code, output)) {
    Finding& finding = output.findings.emplace_back(pattern);
    finding.position = incident.position;
    finding.message = describe(format_position(camera_run.frame, incident.position), incident.size);
    record_incident(camera_run, incident, finding, output);
  }
}

void add_findings(const CameraRun& camera_run, bool is_spawn_guessed, CheckResult& output) {
  const Camera& camera = camera_run.profile.camera;
  const auto pattern = [](const char* code, Severity severity) {
    return Finding{code, severity, "", std::string(player_body)};
  };
  report_incidents(
      camera_run, &CameraLog::clips, pattern("camera-clip", is_spawn_guessed ? Severity::Warning : Severity::Error),
      [&](const std::string& at, double depth) {
        return fmt::format(
            "the camera is {:.2f} m inside a solid at {}; with its near plane it needs {:.2f} m all round", depth, at,
            hull_radius_of(camera));
      },
      output);
  report_incidents(
      camera_run, &CameraLog::cramps, pattern("camera-cramped", Severity::Warning),
      [&](const std::string& at, double lack) {
        return fmt::format(
            "with {} at {}, no camera further off than {:.1f} m sees its head, and camera.min_distance is {} m",
            player_body, at, -lack, format_number(camera.min_distance));
      },
      output);
  report_incidents(
      camera_run, &CameraLog::blinds, pattern("camera-blind", Severity::Warning),
      [](const std::string& at, double seconds) {
        return fmt::format("the camera loses sight of {} for {:.1f} s at {}", player_body, seconds, at);
      },
      output);
  report_incidents(
      camera_run, &CameraLog::jitters, pattern("camera-jitter", Severity::Warning),
      [](const std::string& at, double shakes) {
        return fmt::format("the camera jolts to and fro {} times in a second, with {} at {}", shakes, player_body, at);
      },
      output);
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
std::vector<std::vector<BodyState>> runs_into_nooks(Workspace& workspace) {
  std::vector<std::vector<BodyState>> runs;
  if (workspace.profile().camera.rig == Rig::FirstPerson) return runs;
  const std::vector<int>& starts = reachable_ground(workspace).starts;
  const ReachSetup setup = workspace.unlocked_setup();
  ReachSolver& solver = workspace.solver(setup);
  CharacterController& controller = solver.model().controller();
  const ComponentSet reached(solver.graph(), solver.graph().components_from(starts));
  CameraRig rig(workspace.world(), setup.doors, workspace.profile().camera, setup.body);
  for (const Marker& marker : workspace.level().markers) {
    if (marker.body != player_body || marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Trigger) continue;
    const int node = node_at(solver.model(), reached, marker.position);
    if (node < 0 || rig.has_room(nearest_to(marker.position, controller, solver.graph().nodes()[node].state())))
      continue;
    const std::optional<Route> route = solver.travel(starts, node);
    if (!route) continue;
    const Route::Leg last = shortened(controller, *route, 1).legs.back();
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
  const World& world = context.workspace.world();
  std::vector<Overflight> flights = fly_over(context.workspace, tour);
  if (tour.setup.body.flies) output.metrics["camera.flights"] = static_cast<double>(flights.size());
  for (Overflight& flight : flights) tour.legs.push_back(std::move(flight.states));
  std::ranges::move(runs_into_nooks(context.workspace), std::back_inserter(tour.legs));
  std::vector<CameraLog> logs(tour.legs.size());
  parallel_for(static_cast<int>(logs.size()), context.workspace.threads(),
               [&](int leg) { logs[leg] = log_of(world, tour.setup, context.profile.camera, tour.legs[leg]); });
  // `budget` follows the same camera, and need not run the rig again.
  context.workspace.camera_paths().get([&] {
    CameraPaths paths(tour_of(context.workspace).legs.size());
    for (std::size_t leg = 0; leg < paths.size(); ++leg) paths[leg] = std::move(logs[leg].poses);
    return paths;
  });
  const CameraRun camera_run{logs, context.profile, tour.setup.body, context.level.frame};
  record_tour(camera_run, output);
  add_findings(camera_run, reachable_ground(context.workspace).is_spawn_guessed, output);
  add_metrics(logs, output);
  return output;
}

}  // namespace

std::vector<CameraState> simulate_camera(CameraRig& rig, const std::vector<BodyState>& leg) {
  assert(!leg.empty());
  std::vector<CameraState> frames{
      rig.start(leg.front(),
                bearing_of(leg[std::min<std::size_t>(leg.size() - 1, first_heading_ticks)].feet - leg.front().feet))};
  for (std::size_t tick = 1; tick < leg.size(); ++tick) frames.push_back(rig.step(frames.back(), leg[tick]));
  return frames;
}

const CameraPaths& camera_paths_of(Workspace& workspace) {
  return workspace.camera_paths().get([&] {
    const Tour& tour = tour_of(workspace);
    CameraPaths paths(tour.legs.size());
    parallel_for(static_cast<int>(paths.size()), workspace.threads(), [&](int leg) {
      CameraRig rig(workspace.world(), tour.setup.doors, workspace.profile().camera, tour.setup.body);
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
       {"camera-blind", Severity::Warning,
        "The camera lost sight of the player's head for a third of a second or more.",
        "Widen the turn or the opening, move what is drawn in the way, or raise camera.max_speed."},
       {"camera-jitter", Severity::Warning,
        "The camera's speed jumped to and fro by over 4 m/s, four times within a second.",
        "Smooth what the camera brushes past, for instance with a clip_* collider over a row of posts."}},
      run_camera,
      {SharedInput::Ground, SharedInput::Solver}};
}

}  // namespace levelproof
