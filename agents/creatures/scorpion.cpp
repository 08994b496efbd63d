// The scorpion steers a crawler, and faces where it goes. Where its corners leave it no room to turn, it squares up to
// the wall and shuffles sideways or backwards.
#include "agents/creatures/crawler.h"
#include "agents/creatures/steering.h"

namespace levelproof {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr double shuffling_speed_share = 0.5;
constexpr int shuffling_ticks = 24;
constexpr int max_idle_ticks = 3;
constexpr double min_gain_share = 0.2;
constexpr double peer_range_in_widths = 2;
constexpr double climbing_gradient = 0.15;
constexpr int spawn_bearings = 24;

class Scorpion : public Creature {
 public:
  Scorpion(const Body& body, Crawler crawler, const CrawlerState& state)
      : Creature(body), crawler_(std::move(crawler)), state_(state) {}

  void step(const SteeringCommand& command) override {
    if (!is_alive()) return;
    const bool was_level = length(state_.gradient) < climbing_gradient;
    if (!command.aim) {
      move({}, 0, command);
    } else if (shuffling_ > 0) {
      shuffle(command);
    } else {
      crawl(command);
    }
    if (was_level && length(state_.gradient) >= climbing_gradient) log().count(Manoeuvre::Climb);
    log().sweeps = crawler_.sweeps();
  }

  [[nodiscard]] Vec3 feet() const override { return state_.feet; }
  [[nodiscard]] bool is_alive() const override { return state_.fate == Fate::Alive; }
  [[nodiscard]] double gap_to(const Vec3& point) const override {
    return distance(crawler_.box_of(state_).nearest_point(point), point);
  }
  [[nodiscard]] CreatureShape figure() const override {
    const Cuboid box = crawler_.box_of(state_);
    return {.forward = box.axes[0], .up = box.axes[1], .box = box};
  }

 private:
  [[nodiscard]] double max_turn() const { return radians(body().turn_rate) * tick_s; }
  [[nodiscard]] Vec3 offset_to_aim(const SteeringCommand& command) const {
    return horizontal(command.aim.value_or(feet()) - feet());
  }

  // It never moves towards a peer that its corners could touch, nor so far in a tick that it could skip a wall.
  bool move(Vec3 motion, double turn, const SteeringCommand& command) {
    motion = clear_of_peers(command, feet(), motion, 2 * outer_radius_of(body()));
    const int pieces = 1 + static_cast<int>(length(motion) / body().radius);
    for (int i = 0; i < pieces; ++i) {
      const std::optional<CrawlerState> next = crawler_.step(state_, motion / pieces, turn / pieces, command.may_drop);
      if (!next) return i > 0;
      state_ = *next;
    }
    return true;
  }

  void crawl(const SteeringCommand& command) {
    const Vec3 offset = offset_to_aim(command);
    const Vec3 push =
        push_of_peers(command, feet(), normalized(offset), peer_range_in_widths * 2 * outer_radius_of(body()));
    const bool gives_way = !command.is_in_reach && length(push) > 0;
    if (gives_way && !gives_way_) log().count(Manoeuvre::GiveWay);
    gives_way_ = gives_way;
    const Vec3 aside = left_of(normalized(offset)) * dot(push, left_of(normalized(offset)));
    const double error = turn_between(state_.heading, bearing_of(normalized(offset) + (gives_way ? aside : Vec3{})));
    const double turn = length(offset) > 0 ? moved_towards(0, error, max_turn()) : 0;
    const double speed = command.is_in_reach || std::abs(error) > quarter_turn
                             ? 0
                             : std::min(body().speed * command.pace, turning_speed(body(), command, feet(), error));
    const Vec3 motion = heading_of(state_.heading + turn) * std::min(speed * tick_s, length(offset));
    const CrawlerState before = state_;
    const bool has_moved = move(motion, turn, command) || move({}, turn, command);
    const double gain = dot(feet() - before.feet, normalized(motion)) + std::max(0.0, feet().y - before.feet.y);
    const bool is_idle = !command.is_in_reach && (!has_moved || gain < min_gain_share * length(motion));
    idle_ticks_ = is_idle ? idle_ticks_ + 1 : 0;
    if (!is_idle && speed > 0) log().reversal = {};
    if (idle_ticks_ < max_idle_ticks) return;
    shuffling_ = shuffling_ticks;
    log().count(Manoeuvre::Shuffle);
  }

  void shuffle(const SteeringCommand& command) {
    --shuffling_;
    idle_ticks_ = 0;
    const Vec3 before = feet();
    const Vec3 motion =
        clamp_length(offset_to_aim(command), shuffling_speed_share * body().speed * command.pace * tick_s);
    // A long body must lie along the way that it goes, and so turns by a quarter if that is nearer.
    const double wall = bearing_of(crawler_.last_wall());
    const double along = wall + quarter_turn * std::round(turn_between(wall, bearing_of(motion)) / quarter_turn);
    const double error =
        std::remainder(along - state_.heading, length_of(body()) > 2 * body().radius ? 2 * quarter_turn : quarter_turn);
    const double turn = moved_towards(0, error, max_turn());
    if (!move(motion, turn, command) && !move({}, turn, command) && !move(motion, 0, command))
      move(motion / 4, turn / 4, command);
    const double backwards = -dot(feet() - before, heading_of(state_.heading));
    if (backwards > 0) log().reverse(before, backwards);
  }

  Crawler crawler_;
  CrawlerState state_;
  int idle_ticks_ = 0;
  int shuffling_ = 0;
  bool gives_way_ = false;
};

}  // namespace

std::unique_ptr<Creature> spawn_scorpion(const Environment& environment, const Vec3& point, double heading) {
  Crawler crawler(environment);
  std::vector<double> bearings{heading};
  // Only one bearing may fit between two walls, and that is square to them.
  std::vector<const Triangle*> near;
  environment.world.gather(Box{point, point}.grown(outer_radius_of(environment.body)), environment.doors, near);
  for (const Triangle* triangle : near) {
    if (std::abs(triangle->normal.y) > 0.5) continue;
    bearings.push_back(heading +
                       std::remainder(bearing_of(triangle->normal) + quarter_turn - heading, 2 * quarter_turn));
  }
  for (int i = 1; i < spawn_bearings; ++i) bearings.push_back(heading + 2 * quarter_turn * i / spawn_bearings);
  for (const double bearing : bearings) {
    if (const std::optional<CrawlerState> state = crawler.settle(point, bearing))
      return std::make_unique<Scorpion>(environment.body, std::move(crawler), *state);
  }
  return nullptr;
}

}  // namespace levelproof
