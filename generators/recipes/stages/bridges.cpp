// Joins the islands with arched decks on posts.
#include "generators/recipes/regions.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr double deck_m = 0.25;
constexpr double span_m = 3;
constexpr double arch_gradient = 0.08;
constexpr double highest_arch_m = 1.5;
// Each end runs on under the ground, so that there is no lip to step over.
constexpr double buried_m = 0.1;
constexpr double post_m = 0.2;
constexpr double clearance_m = 1;

void add_post(Draft& draft, int bridge, const Vec3& top) {
  const Vec3 foot = draft.on_ground(top) - up(deck_m);
  if (foot.y < -1) draft.add_part(bridge, block_shape(foot, {post_m, top.y - foot.y, post_m}, 0), MaterialKind::Bark);
}

void add_bridge(Draft& draft, const Vec3& from, const Vec3& to, double width) {
  const Vec3 aside = left_of(normalized(horizontal(to - from))) * (width / 2);
  const double length = horizontal_distance(from, to);
  const double arch = std::min(highest_arch_m, arch_gradient * length) + buried_m;
  const int spans = std::max(2, static_cast<int>(std::ceil(length / span_m)));
  const int bridge = draft.add_node(draft.numbered("bridge"), "floor", lerp(from, to, 0.5));
  std::vector<std::vector<Vec3>> rings;
  for (int i = 0; i <= spans; ++i) {
    const double share = static_cast<double>(i) / spans;
    const Vec3 top = lerp(from, to, share) + up(4 * arch * share * (1 - share) - buried_m);
    rings.push_back({top + aside, top - aside, top - aside - up(deck_m), top + aside - up(deck_m)});
    draft.take_plots(top, width / 2 + span_m / 2 + clearance_m);
    if (i > 0 && i < spans) add_post(draft, bridge, top - up(deck_m / 2));
  }
  Shape deck;
  add_solid(deck, rings);
  draft.add_part(bridge, std::move(deck), MaterialKind::Planks);
}

void build_bridges(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  if (!draft.relief) throw InputError("it needs heights, from `coast_heights`");
  for (const auto& [from, to] : shortest_crossings(draft)) {
    add_bridge(draft, draft.on_ground(draft.centre_of(from)), draft.on_ground(draft.centre_of(to)),
               settings.number("width"));
  }
}

}  // namespace

StageKind bridges_stage() {
  return {"bridges",
          "joins all the land with the shortest bridges that will do",
          {number_parameter("width", 2, 0.2, 20, "metres")},
          build_bridges};
}

}  // namespace levelproof::stages
