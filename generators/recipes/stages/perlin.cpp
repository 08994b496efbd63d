// Raises the ground by octaves of Perlin noise.
#include "generators/recipes/noise.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

void raise(Draft& draft, const StageSettings& settings, Random& random) {
  const std::uint64_t seed = random.next();
  const Octaves octaves{settings.count("octaves"), settings.number("wavelength"), settings.number("persistence")};
  const double height = settings.number("height");
  for (Vec3& vertex : draft.ground_to_change().vertices)
    vertex.y += height * layered_noise(seed, draft.corner + vertex, octaves);
}

}  // namespace

StageKind perlin_stage() {
  return {"perlin",
          "adds octaves of Perlin noise to the heights",
          {number_parameter("height", 24, 0, 1000, "metres up or down, at most; it seldom gives half of that"),
           number_parameter("wavelength", 96, 1, 100'000, "metres, of the first octave; each is half of the last"),
           count_parameter("octaves", 4, 1, 12, "how many"),
           number_parameter("persistence", 0.45, 0, 1, "each octave's height over that of the last")},
          raise,
          Scope::Local};
}

}  // namespace levelproof::stages
