// Rings the level with distant ranges. Each uses every mountain of a small library once, shuffled, scaled and mirrored.
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr int points_of_a_ridge = 13;
constexpr double foot_share = 0.2;  // of the height, at which two mountains meet
constexpr double below_horizon_m = 10;

using Ridge = std::array<double, points_of_a_ridge>;  // heights from 0 to about 1

Ridge ridge_of(Random& random) {
  const double peak = random.uniform(0.25, 0.6);
  Ridge ridge{};
  for (int i = 1; i + 1 < points_of_a_ridge; ++i) {
    const double along = static_cast<double>(i) / (points_of_a_ridge - 1);
    ridge.at(i) = std::min(along / peak, (1 - along) / (1 - peak)) * random.uniform(0.7, 1.1);
  }
  return ridge;
}

// A silhouette that faces the middle, between two bearings.
Shape mountain_of(const Ridge& ridge, double from, double to, double radius, double height, const Vec3& middle) {
  std::vector<Vec3> feet;
  std::vector<Vec3> tops;
  for (int i = 0; i < points_of_a_ridge; ++i) {
    const Vec3 at = middle + heading_of(from + (to - from) * i / (points_of_a_ridge - 1)) * radius;
    feet.push_back(at - up(below_horizon_m));
    tops.push_back(at + up(height * (foot_share + (1 - foot_share) * ridge.at(i))));
  }
  Shape shape;
  add_strip(shape, tops, feet);
  return shape;
}

void add_mountains(Draft& draft, const StageSettings& settings, Random& random) {
  std::vector<std::pair<char, Ridge>> library(settings.count("library"));
  for (std::size_t i = 0; i < library.size(); ++i) library[i] = {static_cast<char>('a' + i), ridge_of(random)};
  const double radius = settings.number("radius") * length(draft.extent()) / 2;
  const double step = full_turn / static_cast<double>(settings.count("ranges") * library.size());
  int placed = 0;
  for (int range = 0; range < settings.count("ranges"); ++range) {
    random.shuffle(library);
    const int parent = draft.add_node(draft.numbered("nocol_range"), "mountain", draft.extent() / 2);
    for (auto [letter, ridge] : library) {
      const bool is_mirrored = random.chance(0.5);
      if (is_mirrored) std::ranges::reverse(ridge);
      const double scale = random.uniform(0.6, 1.2);
      for (double& height : ridge) height *= scale;
      const std::string name = draft.numbered("mountain") + '_' + letter + (is_mirrored ? "_mirrored" : "");
      draft.add_mesh(
          name, "",
          mountain_of(ridge, step * placed, step * (placed + 1), radius, settings.number("height"), draft.extent() / 2),
          MaterialKind::Haze, parent);
      ++placed;
    }
  }
}

}  // namespace

StageKind mountains_stage() {
  return {"mountains",
          "rings the start with far ranges, each of a few mountains that are shuffled, scaled and mirrored",
          {count_parameter("library", 5, 1, 26, "different mountains"),
           count_parameter("ranges", 3, 1, 24, "round the ring"), number_parameter("height", 35, 1, 1000, "metres"),
           number_parameter("radius", 1.35, 1, 10, "times the distance from the middle to a corner")},
          add_mountains,
          Scope::Start};
}

}  // namespace levelproof::stages
