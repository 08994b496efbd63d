// Gives each chunk one of a few reusable ground planes. All have the same hills along their borders, so any two fit.
#include "generators/recipes/noise.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr double hill_width_share = 0.2;
// The hills dip to this share of their height, twice along each side.
constexpr double saddle_share = 0.2;
constexpr double bumps_across = 3;

// 1 on the border, and 0 from the foot of the hills inwards.
double nearness_to_border(double share) {
  const double inwards = std::min(1.0, std::min(share, 1 - share) / hill_width_share);
  return 1 - inwards * inwards * (3 - 2 * inwards);
}

double crest_at(double share) {
  return saddle_share + (1 - saddle_share) * (1 + std::cos(2 * full_turn * std::min(share, 1 - share))) / 2;
}

void lay_planes(Draft& draft, const StageSettings& settings, Random& random) {
  if (draft.chunk_size == 0) throw InputError("a plane is a chunk, so the recipe needs [chunks]");
  const std::uint64_t choice_seed = random.next();
  std::vector<std::uint64_t> planes(settings.count("count"));
  for (std::uint64_t& plane : planes) plane = random.next();
  for (Vec3& vertex : draft.ground_to_change().vertices) {
    const Vec3 at = (draft.corner + vertex) / draft.chunk_size;
    const Vec3 within{at.x - std::floor(at.x), 0, at.z - std::floor(at.z)};
    const double near_x = nearness_to_border(within.x);
    const double near_z = nearness_to_border(within.z);
    const double hills = 1 - (1 - near_x * crest_at(within.z)) * (1 - near_z * crest_at(within.x));
    const std::uint64_t plane =
        random_at(choice_seed, std::llround(at.x - within.x), std::llround(at.z - within.z)).pick(planes);
    const double bumps = layered_noise(plane, within, {2, 1 / bumps_across}) * (1 - near_x) * (1 - near_z);
    vertex.y += settings.number("hills") * hills + settings.number("bumps") * bumps;
  }
}

}  // namespace

StageKind planes_stage() {
  return {"planes",
          "gives each chunk one of a few ground planes, with hills along its border",
          {count_parameter("count", 4, 1, 100, "different planes"), number_parameter("hills", 3, 0, 100, "metres high"),
           number_parameter("bumps", 2.5, 0, 100, "metres up or down within a plane, at most")},
          lay_planes,
          Scope::Local};
}

}  // namespace levelproof::stages
