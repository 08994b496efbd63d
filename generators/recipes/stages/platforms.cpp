// Draws a sequence of platforms from a Markov chain. It ignores the body's limits, which `hold_to_jump` applies.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

struct ValueRange {
  double low;
  double high;
};

struct PlatformKind {
  const char* name;
  ValueRange gap;
  ValueRange rise;
  ValueRange length;
  double width;
  std::array<double, 6> odds;  // of what follows, in the order of this table
};

constexpr std::array platform_kinds{
    PlatformKind{"rest", {1, 2.5}, {-0.3, 0.3}, {6, 9}, 6, {0, 0.3, 0.3, 0.15, 0.1, 0.15}},
    PlatformKind{"hop", {1.5, 3.5}, {-0.3, 0.3}, {2, 3}, 3, {0.2, 0.4, 0.15, 0.1, 0.05, 0.1}},
    PlatformKind{"climb", {0.5, 2}, {0.4, 1.15}, {2, 3.5}, 3.5, {0.2, 0.1, 0.5, 0.05, 0.15, 0}},
    PlatformKind{"leap", {3.5, 5.6}, {-0.5, 0.3}, {4, 6}, 4, {0.6, 0.2, 0.2, 0, 0, 0}},
    PlatformKind{"drop", {2, 6}, {-4, -1.5}, {4, 6}, 5, {0.3, 0.2, 0.3, 0.1, 0, 0.1}},
    PlatformKind{"beam", {1, 2.5}, {-0.2, 0.2}, {6, 10}, 1.5, {0.4, 0.3, 0.2, 0, 0, 0.1}},
};
// The sideways shift, as a share of the narrower platform's width, so that a straight jump always lies over both.
constexpr double max_shift_share = 0.3;

const PlatformKind& next_after(const PlatformKind& kind, Random& random) {
  double roll = random.uniform(0, 1);
  for (std::size_t next = 0; next < platform_kinds.size(); ++next) {
    roll -= kind.odds.at(next);
    if (roll < 0) return platform_kinds.at(next);
  }
  return platform_kinds.front();
}

void chain_platforms(Draft& draft, const StageSettings& settings, Random& random) {
  const auto drawn = [&](const ValueRange& range) { return random.uniform(range.low, range.high); };
  const PlatformKind* kind = &platform_kinds.front();
  draft.platforms = {{kind->name, 0, 0, 0, drawn(kind->length), kind->width}};
  while (std::ssize(draft.platforms) < settings.count("count")) {
    kind = &next_after(*kind, random);
    const double shift = random.uniform(-1, 1) * max_shift_share * std::min(kind->width, draft.platforms.back().width);
    draft.platforms.push_back({kind->name, drawn(kind->gap) * settings.number("stretch"),
                               drawn(kind->rise) * settings.number("stretch"), shift, drawn(kind->length),
                               kind->width});
  }
}

}  // namespace

StageKind platforms_stage() {
  return {"platforms",
          "draws a Markov chain of rests, hops, climbs, leaps, drops and beams",
          {count_parameter("count", 24, 2, 500, "platforms"),
           number_parameter("stretch", 1, 0.1, 10, "a factor on every gap and rise")},
          chain_platforms};
}

}  // namespace levelproof::stages
