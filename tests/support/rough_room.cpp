#include "tests/support/rough_room.h"
#include "core/polygon_2d.h"

namespace levelproof::test {
namespace {

constexpr double deepest_m = 3;

// Two triangles for each cell of a grid of vertices, which are listed row by row.
void triangulate_grid(Shape& shape, std::uint32_t columns) {
  for (std::uint32_t at = 0; at + columns + 1 < shape.vertices.size(); ++at) {
    if (at % columns == columns - 1) continue;
    shape.triangles.push_back({at, at + columns, at + 1});
    shape.triangles.push_back({at + 1, at + columns, at + columns + 1});
  }
}

// Waves and noise, with a hollow whose sides may be too steep.
Shape rolling_ground(Random& random, double size) {
  const auto cells = static_cast<std::uint32_t>(size / random.uniform(0.4, 1));
  const Vec3 wave{random.uniform(0.5, 2), random.uniform(0.05, 0.35), random.uniform(0.5, 2)};
  const double noise = random.uniform(0, 0.3);
  const Vec3 hollow{random.uniform(0, size), random.uniform(0, 1.8), random.uniform(0, size)};
  const double hollow_radius = random.uniform(0.6, 1.5);
  Shape shape;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const Vec3 at{size * column / cells, 0, size * row / cells};
      const double depth = wave.y * (1 + std::sin(wave.x * at.x) * std::cos(wave.z * at.z)) + random.uniform(0, noise) +
                           hollow.y * std::exp(-square(horizontal_distance(at, hollow) / hollow_radius));
      shape.vertices.push_back(at - up(depth));
    }
  }
  triangulate_grid(shape, cells + 1);
  return shape;
}

// A slope that comes down to the foot of an upright wall, or of another slope. The ends may be shut, and a step leads
// up.
SceneBuilder wedge(Random& random) {
  const double height = random.uniform(0.8, 2);
  const double half = random.uniform(0.5, 1.2);
  const auto run = [&] { return height / std::tan(radians(random.uniform(48, 75))); };
  const double left = -run();
  const double right = random.chance(0.6) ? 0 : run();
  SceneBuilder piece;
  piece.quad({0, 0, -half}, {left, height, -half}, {left, height, half}, {0, 0, half});
  piece.quad({0, 0, half}, {right, height, half}, {right, height, -half}, {0, 0, -half});
  piece.block({left - 0.4, -deepest_m, -half}, {left, height, half});
  piece.block({left - 0.9, -deepest_m, -half}, {left - 0.4, height / 2, half});
  for (const double z : {-half, half}) {
    if (random.chance(0.7)) piece.quad({left, 0, z}, {right, 0, z}, {right, height, z}, {left, height, z});
  }
  return piece;
}

// Four walls round a floor that is a little wider than the default body, with a step beside them.
SceneBuilder shaft(Random& random) {
  const double x = random.uniform(0.31, 0.5);
  const double z = random.uniform(0.31, 0.5);
  const double height = random.uniform(0.3, 1.6);
  const double wall = random.uniform(0.05, 0.3);
  SceneBuilder piece;
  piece.block({-x - wall, -deepest_m, -z - wall}, {-x, height, z + wall});
  piece.block({x, -deepest_m, -z - wall}, {x + wall, height, z + wall});
  piece.block({-x, -deepest_m, -z - wall}, {x, height, -z}).block({-x, -deepest_m, z}, {x, height, z + wall});
  return piece.block({x + wall, -deepest_m, -z}, {x + wall + 0.5, height / 2, z});
}

SceneBuilder tumbled_crate(Random& random) {
  const Vec3 half{random.uniform(0.3, 0.8), random.uniform(0.3, 0.8), random.uniform(0.3, 0.8)};
  SceneBuilder piece;
  piece.block(-half, half);
  const Placement spin{random.uniform(0, 7), {}};
  const Placement tilt{random.uniform(0, 7), {}};
  for (Vec3& vertex : piece.level().meshes.front().shape.vertices) {
    const Vec3 spun = spin(vertex);
    vertex = tilt({spun.x, spun.z, -spun.y});
    vertex = {vertex.x, half.y - vertex.z, vertex.y};
  }
  return piece;
}

// A dented ellipsoid of 36 to 256 triangles.
SceneBuilder lumpy_rock(Random& random) {
  const auto rings = static_cast<std::uint32_t>(4 + random.below(6));
  const std::uint32_t sectors = 2 * rings - 2;
  const Vec3 radii{random.uniform(0.4, 1), random.uniform(0.5, 1.6), random.uniform(0.4, 1)};
  const double dent = random.uniform(0.1, 0.35);
  Shape shape;
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    const double latitude = std::numbers::pi * ring / rings;
    const bool is_pole = ring == 0 || ring == rings;
    for (std::uint32_t sector = 0; sector < sectors; ++sector) {
      const double scale = is_pole ? 1 : random.uniform(1 - dent, 1 + dent);
      const Vec3 around = heading_of(2 * std::numbers::pi * sector / sectors) * (is_pole ? 0 : std::sin(latitude));
      shape.vertices.push_back(Vec3{around.x * radii.x, -std::cos(latitude) * radii.y, around.z * radii.z} * scale);
    }
    const Vec3 seam = shape.vertices[shape.vertices.size() - sectors];
    shape.vertices.push_back(seam);
  }
  triangulate_grid(shape, sectors + 1);
  std::erase_if(shape.triangles, [&](const auto& corners) {
    const auto& [a, b, c] = corners;
    return shape.vertices[a] == shape.vertices[c] || shape.vertices[b] == shape.vertices[c];
  });
  SceneBuilder piece;
  piece.level().meshes.push_back({.name = "rock", .shape = shape});
  return piece;
}

}  // namespace

SceneBuilder rough_room(Random& random, double size) {
  SceneBuilder scene;
  scene.room({0, -deepest_m, 0}, {size, 5, size});
  scene.level().meshes.push_back({.name = "ground", .shape = rolling_ground(random, size)});
  constexpr std::array makers{wedge, shaft, tumbled_crate, tumbled_crate, lumpy_rock, lumpy_rock};
  for (int pieces = 4 + random.below(4); pieces > 0; --pieces) {
    const SceneBuilder piece = random.pick(makers)(random);
    const Placement placement{random.uniform(0, 7),
                              {random.uniform(0, size), random.uniform(-0.6, 0), random.uniform(0, size)}};
    std::ranges::copy(piece.build(placement).meshes, std::back_inserter(scene.level().meshes));
  }
  return scene;
}

}  // namespace levelproof::test
