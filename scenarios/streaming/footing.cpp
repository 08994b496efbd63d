// Measures how far the player's feet float above the drawn ground or sink into it: `off-ground`.
#include <fmt/core.h>

#include "core/text.h"
#include "level/positions.h"
#include "scenarios/streaming/observer.h"

namespace levelproof {
namespace {

constexpr int ticks_per_footstep = 6;
constexpr double search_m = 5;
// A ray that starts on a surface may miss it.
constexpr double lead_m = 0.002;

struct WorstFooting {
  double size = 0;  // m
  Vec3 position{};
  int count = 0;  // of samples beyond the tolerance
};

class FootingObserver : public StreamingObserver {
 public:
  explicit FootingObserver(const StreamingContext& context) : context_(context) {}

  // A capsule rides above a slope, so the solid ground under its centre is what is compared with the drawn ground.
  void see_tick(const JourneyMoment& moment) override {
    if (moment.tick % ticks_per_footstep != 0 || !moment.player.is_standing()) return;
    const World& world = context_.stream.world();
    const Vec3& feet = moment.player.feet;
    const double radius = context_.profile.player().radius;
    const std::optional<double> floor = floor_below(world, feet + up(radius));
    if (!floor || *floor < feet.y - radius) return;
    ++looks_;
    deepest_in_solid_ = std::max(deepest_in_solid_, *floor - feet.y);
    const Vec3 sole = horizontal(feet) + up(*floor);
    const std::optional<Vec3> below = world.raycast(sole + up(lead_m), sole - up(search_m), {});
    const std::optional<Vec3> above = world.raycast(sole - up(lead_m), sole + up(search_m), {});
    const double over = below ? sole.y - below->y : search_m;
    const double under = above ? above->y - sole.y : infinity;
    // Within the lead, either ray may meet a surface that lies on the other side.
    const double offset = std::abs(over) <= std::abs(under) ? over : -under;
    note(offset >= 0 ? floating_ : sinking_, std::abs(offset), sole);
  }

  void conclude(CheckResult& output) override {
    output.metrics["streaming.feet_above_m"] = floating_.size;
    output.metrics["streaming.feet_below_m"] = sinking_.size;
    output.metrics["streaming.feet_in_solid_m"] = deepest_in_solid_;
    add_finding(output, floating_, "above");
    add_finding(output, sinking_, "below");
  }

 private:
  void note(WorstFooting& worst, double size, const Vec3& position) const {
    if (size > context_.profile.streaming.foot_tolerance) ++worst.count;
    if (size > worst.size) worst = {size, position, worst.count};
  }

  void add_finding(CheckResult& output, const WorstFooting& worst, const char* side) const {
    if (worst.count == 0) return;
    const std::string chunk = context_.stream.supply().name_of(context_.stream.supply().key_at(worst.position));
    output.findings.push_back(
        {.code = "off-ground",
         .severity = Severity::Warning,
         .subject = chunk,
         .body = std::string(player_body),
         .position = worst.position,
         .message = fmt::format(
             "the player's feet are {}{:.2f} m {} the ground that is drawn at {}, in {}; they are off by more "
             "than {} m for {:.1f}% of the journey",
             worst.size >= search_m ? "more than " : "", worst.size, side,
             format_position(context_.frame, worst.position), chunk,
             format_number(context_.profile.streaming.foot_tolerance), 100.0 * worst.count / looks_),
         .identity = side});
  }

  StreamingContext context_;
  int looks_ = 0;
  WorstFooting floating_;
  WorstFooting sinking_;
  double deepest_in_solid_ = 0;
};

}  // namespace

std::unique_ptr<StreamingObserver> observe_footing(const StreamingContext& context) {
  return std::make_unique<FootingObserver>(context);
}

}  // namespace levelproof
