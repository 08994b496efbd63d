#include "scenarios/runner/proven_routes.h"

#include "metrics/findings/motion.h"

namespace levelproof {
namespace {

constexpr std::size_t stretch_ticks = 60;
// A shorter common beginning is repeated, so that the routes of a small level each stand by themselves.
constexpr int least_shared_ticks = 1200;

// Part of a leg.
struct RouteStretch {
  const Trail::Leg* leg = nullptr;
  std::span<const Trail::Control> controls{};
  bool is_first = false;     // of its leg
  bool begins_anew = false;  // the body is put at its start

  [[nodiscard]] bool is_played_like(const RouteStretch& other) const {
    if (is_first != other.is_first || !std::ranges::equal(controls, other.controls)) return false;
    const auto setting = [](const Trail::Leg& of) {
      return std::tie(of.points.front(), of.open_doors, of.body, of.moved_crates, of.pushed_crate);
    };
    return !is_first || setting(*leg) == setting(*other.leg);
  }
};

std::vector<RouteStretch> stretches_of(const std::vector<const Trail*>& trails) {
  std::vector<RouteStretch> stretches;
  const Trail::Leg* before = nullptr;
  for (const Trail* trail : trails) {
    for (const Trail::Leg& leg : trail->legs) {
      if (leg.points.empty()) continue;
      const std::span controls(leg.controls);
      for (std::size_t first = 0; first == 0 || first < controls.size(); first += stretch_ticks) {
        stretches.push_back({&leg, controls.subspan(first, std::min(stretch_ticks, controls.size() - first)),
                             first == 0, first == 0 && begins_anew(leg, before)});
      }
      before = &leg;
    }
  }
  return stretches;
}

// Some searches hold every button, which in a game might do something after all.
Trail::Control as_heeded(Trail::Control control, const Body& body) {
  Buttons& buttons = control.buttons;
  buttons.release_jump = buttons.release_jump && has_short_jump(body);
  buttons.sprint = buttons.sprint && body.sprint_speed > body.speed;
  buttons.dash = buttons.dash && body.dash_distance > 0;
  buttons.mantle = buttons.mantle && body.mantle_height > 0;
  buttons.glide = buttons.glide && std::isfinite(body.glide_sink);
  return control;
}

// Routes that begin alike form a tree, and each stretch of it is played once.
class RouteTree {
 public:
  explicit RouteTree(Workspace& workspace) : workspace_(workspace) {}

  void add(int target, const std::vector<const Trail*>& trails) {
    const std::vector<RouteStretch> stretches = stretches_of(trails);
    std::size_t known = 0;
    int fork = 0;
    while (known < stretches.size() && follow(fork, stretches[known])) ++known;
    const bool shares = forks_[fork].ticks >= least_shared_ticks;
    ProvenRoute route{target, shares ? forks_[fork].route : -1, shares ? forks_[fork].ticks : 0};
    route.openings = openings_of(stretches);

    const World& world = workspace_.world_of(*trails.front());
    BodyState state = shares ? forks_[fork].end : BodyState{};
    std::optional<CharacterController> controller;
    for (std::size_t i = shares ? known : 0; i < stretches.size(); ++i) {
      const RouteStretch& stretch = stretches[i];
      if (stretch.is_first || !controller) controller.emplace(controller_of(world, player(), *stretch.leg));
      if (stretch.begins_anew) (state = start_of(*stretch.leg, state.tick)).is_teleported = i > 0;
      for (const Trail::Control& control : stretch.controls) {
        route.ticks.push_back(tick_of(state, as_heeded(control, controller->body())));
        state.is_teleported = false;
        state = controller->step(state, input_of(control));
      }
      if (i < known) continue;
      forks_[fork].next.push_back(static_cast<int>(forks_.size()));
      fork = static_cast<int>(forks_.size());
      forks_.push_back({stretch, state, static_cast<int>(routes_.size()),
                        route.shared_ticks + static_cast<int>(route.ticks.size())});
    }
    route.ticks.push_back(tick_of(state, {}));
    routes_.push_back(std::move(route));
  }

  std::vector<ProvenRoute> take() { return std::move(routes_); }

 private:
  // The end of a stretch.
  struct Fork {
    RouteStretch stretch{};
    BodyState end{};
    int route = -1;  // the first that came by
    int ticks = 0;   // from the spawn
    std::vector<int> next{};
  };

  static RouteTick tick_of(const BodyState& state, const Trail::Control& control) {
    return {state.feet, control, state.mode == MovementMode::Walking, state.is_teleported};
  }

  [[nodiscard]] const Body& player() const { return workspace_.profile().player(); }

  bool follow(int& fork, const RouteStretch& stretch) const {
    for (const int next : forks_[fork].next) {
      if (!forks_[next].stretch.is_played_like(stretch)) continue;
      fork = next;
      return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<std::pair<int, std::string>> openings_of(std::span<const RouteStretch> stretches) const {
    std::vector<std::pair<int, std::string>> openings;
    const std::vector<int> none;
    const std::vector<int>* open = &none;
    int tick = 0;
    for (const RouteStretch& stretch : stretches) {
      if (stretch.is_first) {
        std::vector<int> opened;
        std::ranges::set_difference(stretch.leg->open_doors, *open, std::back_inserter(opened));
        for (const int door : opened) openings.emplace_back(tick, workspace_.level().markers[door].name);
        open = &stretch.leg->open_doors;
      }
      tick += static_cast<int>(stretch.controls.size());
    }
    return openings;
  }

  Workspace& workspace_;
  std::vector<Fork> forks_{1};
  std::vector<ProvenRoute> routes_;
};

}  // namespace

std::vector<ProvenRoute> proven_routes(Workspace& workspace, const Report& report) {
  RouteTree tree(workspace);
  for (const bool of_goals : {true, false}) {
    for (int index = 0; index < std::ssize(report.targets); ++index) {
      const TargetResult& target = report.targets[index];
      if ((target.kind == "goal") != of_goals || target.body != player_body || target.trail.legs.empty()) continue;
      tree.add(index, trails_to(target.trail, target.after, report.steps));
    }
  }
  return tree.take();
}

}  // namespace levelproof
