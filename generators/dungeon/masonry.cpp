#include "generators/dungeon/masonry.h"

#include "core/random.h"

namespace levelproof {
namespace {

constexpr int size_px = 128;
constexpr double mortar_shade = 110;
constexpr double rim_shade = 0.85;
constexpr double grain = 0.05;

}  // namespace

Texture masonry_texture(double width, int courses, int blocks_per_course) {
  Texture texture{size_px, width, {}};
  const int block_px = size_px / blocks_per_course;
  const int course_px = size_px / courses;
  Random speckle(courses);
  for (int y = 0; y < size_px; ++y) {
    const int course = y / course_px;
    const int shift = course % 2 * block_px / 2 + Random(course).below(block_px / 4);
    for (int x = 0; x < size_px; ++x) {
      const int along = (x + shift) % size_px;
      const int from_joint = std::min(along % block_px, y % course_px);
      const double stone = Random(course * size_px + along / block_px).uniform(195, 240);
      const double shade = from_joint == 0 ? mortar_shade : from_joint == 1 ? stone * rim_shade : stone;
      texture.shades.push_back(static_cast<std::uint8_t>(shade * speckle.uniform(1 - grain, 1 + grain)));
    }
  }
  return texture;
}

}  // namespace levelproof
