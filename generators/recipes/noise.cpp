#include "generators/recipes/noise.h"

namespace levelproof {
namespace {

constexpr double root_two = std::numbers::sqrt2;
// The gradients have equal length, chosen so that the noise is at most 1.
constexpr std::array<std::pair<double, double>, 8> gradients{
    {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {root_two, 0}, {-root_two, 0}, {0, root_two}, {0, -root_two}}};

double faded(double t) { return t * t * t * (t * (t * 6 - 15) + 10); }
double mixed(double from, double to, double share) { return from + (to - from) * share; }

}  // namespace

double perlin_noise(std::uint64_t seed, double x, double z) {
  const auto column = static_cast<std::int64_t>(std::floor(x));
  const auto row = static_cast<std::int64_t>(std::floor(z));
  const double across = x - std::floor(x);
  const double down = z - std::floor(z);
  const auto from_corner = [&](int right, int lower) {
    const auto [along_x, along_z] =
        gradients.at(random_at(seed, column + right, row + lower).next() % gradients.size());
    return along_x * (across - right) + along_z * (down - lower);
  };
  return mixed(mixed(from_corner(0, 0), from_corner(1, 0), faded(across)),
               mixed(from_corner(0, 1), from_corner(1, 1), faded(across)), faded(down));
}

double layered_noise(std::uint64_t seed, const Vec3& point, const Octaves& octaves) {
  Random random(seed);
  double sum = 0;
  double total = 0;
  double height = 1;
  double wavelength = octaves.wavelength;
  for (int octave = 0; octave < octaves.count; ++octave) {
    // Each octave is shifted, or all would be 0 at the same points.
    const double x = point.x / wavelength + random.uniform(0, 1);
    const double z = point.z / wavelength + random.uniform(0, 1);
    sum += height * perlin_noise(random.next(), x, z);
    total += height;
    height *= octaves.persistence;
    wavelength /= 2;
  }
  return sum / total;
}

}  // namespace levelproof
