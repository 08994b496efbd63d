// Reports the enemies that are upon the player as soon as it spawns: `spawn-exposed`.
#include <fmt/format.h>

#include "agents/creatures/creature_run.h"
#include "level/positions.h"
#include "metrics/findings/fingerprint.h"
#include "scenarios/creatures/stages.h"
#include "scenarios/shared/results.h"
#include "sim/visibility/sightlines.h"

namespace levelproof {
namespace {

constexpr double least_respite_s = 1;

struct Threat {
  std::string name;
  double apart;  // m
  double time;   // s until it can attack
};

// The soonest that a walking body touches the target if it runs straight at it, and jumps once on the way.
double time_of_leap(const Environment& environment, const Vec3& feet, const Target& target) {
  CharacterController controller(environment.world, environment.doors, environment.body);
  const std::optional<BodyState> start = controller.settle(feet);
  constexpr int ticks = static_cast<int>(least_respite_s * ticks_per_second);
  double time = infinity;
  for (int take_off = 0; start && take_off < ticks; ++take_off) {
    BodyState state = *start;
    for (int tick = 0; tick < ticks && tick * tick_s < time && state.is_alive(); ++tick) {
      const Vec3 way = horizontal(target.points.front() - state.feet);
      state = controller.step(state, {clamp_length(way / tick_s, environment.body.speed), tick == take_off});
      if (touches(target, controller, state)) time = std::min(time, (tick + 1) * tick_s);
    }
  }
  return time;
}

class ThreatFinder {
 public:
  ThreatFinder(Workspace& workspace, const Population& population)
      : workspace_(workspace), population_(population), player_(population.player().body) {}

  // The soonest first.
  [[nodiscard]] std::vector<Threat> threats_to(const Marker& spawn) {
    const std::optional<BodyState> state =
        CharacterController(workspace_.world(), population_.player().doors, player_).settle(spawn.position);
    std::vector<Threat> threats;
    if (!state || !state->is_standing()) return threats;
    for (const Species& species : population_.species()) {
      for (const CreatureStart& start : species.starts) {
        const bool is_ally = !start.team.empty() && start.team == spawn.team;
        if (!start.is_enemy || is_ally) continue;
        const double time = time_to_attack(species, start, state->feet);
        if (time <= least_respite_s) threats.push_back({start.name, distance(start.feet, state->feet), time});
      }
    }
    std::ranges::stable_sort(threats, {}, [](const Threat& threat) { return std::pair(threat.time, threat.apart); });
    return threats;
  }

 private:
  // Glass keeps an enemy off as a wall does.
  [[nodiscard]] bool is_in_the_open(const Vec3& eye, const Vec3& feet) {
    if (!lines_) lines_.emplace(workspace_.level(), WorldState{}, workspace_.ray_scenes());
    return std::ranges::any_of(std::array{0.5, 0.9}, [&](double share) {
      const Vec3 point = feet + up(share * player_.height);
      return lines_->sees(eye, point) && lines_->shoots(eye, point);
    });
  }

  // That of the quickest run that it makes with every door shut; infinite if it is out of sight, or finds no way.
  [[nodiscard]] double time_to_attack(const Species& species, const CreatureStart& start, const Vec3& feet) {
    const Body& body = species.environment.body;
    const double range = least_respite_s * body.speed + outer_radius_of(body) + body.reach + player_.radius;
    if (horizontal_distance(start.feet, feet) > range || !is_in_the_open(start.feet + up(0.9 * height_of(body)), feet))
      return infinity;
    const Vec3 middle = start.feet + up(height_of(body) / 2);
    const Vec3 axis = Capsule{player_.radius, player_.height}.axis_point(feet, middle.y);
    const Target prey{{axis + clamp_length(middle - axis, player_.radius)}};

    SquadContext context = population_.squad_context_of(species);
    context.environment.doors = {};
    double time = infinity;
    for (const std::optional<CreatureRun>& run : {run_along(context.environment, start.position, {start.feet}, prey),
                                                  run_by_nav_grid(context, start.position, prey)}) {
      if (run) time = std::min(time, static_cast<double>(run->size() - 1) * tick_s);
    }
    const bool jumps = body.moves == Locomotion::Walk && body.jump_height > 0;
    return jumps ? std::min(time, time_of_leap(context.environment, start.feet, prey)) : time;
  }

  Workspace& workspace_;
  const Population& population_;
  const Body& player_;
  std::optional<Sightlines> lines_;
};

}  // namespace

void check_exposure(Workspace& workspace, const Population& population, CheckResult& output) {
  ThreatFinder finder(workspace, population);
  for (const Marker& spawn : workspace.level().markers) {
    if (spawn.kind != MarkerKind::Spawn || spawn.body != player_body) continue;
    const std::vector<Threat> threats = finder.threats_to(spawn);
    if (threats.empty()) continue;
    const std::vector<std::string> texts = mapped(threats, [](const Threat& threat) {
      return fmt::format("{} ({:.1f} m away, attacks after {:.1f} s)", threat.name, threat.apart, threat.time);
    });
    output.findings.push_back(
        {.code = "spawn-exposed",
         .severity = Severity::Warning,
         .subject = spawn.name,
         .body = spawn.body,
         .position = spawn.position,
         .message =
             fmt::format("{} at {} is in sight and within a second's travel of {}. Move {} away, or behind cover",
                         spawn.name, format_position(workspace.level().frame, spawn.position), fmt::join(texts, ", "),
                         threats.size() == 1 ? "it" : "them"),
         // The `balance` check may have a finding with this code for the same spawn.
         .identity = "enemies at " + stable_name(spawn.name)});
  }
}

}  // namespace levelproof
