#include "generators/recipes/tree.h"

#include "generators/shapes.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr double fork_in_two_chance = 0.45;
constexpr double trunk_radius_m = 0.3;
// The trunk reaches this far down, for sloping ground.
constexpr double root_m = 0.8;
constexpr double shoot_ratio = 0.62;
constexpr double tuft_over_shoot = 1.25;
constexpr int trunk_sides = 6;
constexpr int branch_sides = 3;

struct Turtle {
  Vec3 at;
  Vec3 ahead;
  Vec3 aside;
  double length;  // m of the next shoot
  double radius;  // m
};

// Rotates the vector about an axis that is perpendicular to it.
Vec3 turned(const Vec3& vector, const Vec3& axis, double angle) {
  return vector * std::cos(angle) + cross(axis, vector) * std::sin(angle);
}

std::vector<Vec3> ring_around(const Turtle& turtle, int sides) {
  std::vector<Vec3> ring(sides);
  for (int i = 0; i < sides; ++i)
    ring[i] = turtle.at + turned(turtle.aside, turtle.ahead, full_turn * i / sides) * turtle.radius;
  return ring;
}

void add_shoot(Turtle& turtle, TreeModel& tree) {
  const bool is_trunk = tree.trunk.triangles.empty();
  const int sides = is_trunk ? trunk_sides : branch_sides;
  std::vector<Vec3> foot = ring_around(turtle, sides);
  turtle.at += turtle.ahead * turtle.length;
  turtle.length *= shoot_ratio;
  turtle.radius *= shoot_ratio;
  std::vector<Vec3> top = ring_around(turtle, sides);
  if (is_trunk) {
    for (Vec3& point : foot) point.y -= root_m;
    add_solid(tree.trunk, {foot, top});
    return;
  }
  foot.push_back(foot.front());
  top.push_back(top.front());
  add_strip(tree.branches, foot, top);
}

// A tuft of leaves is an octahedron.
void add_tuft(const Turtle& turtle, Shape& leaves) {
  Turtle waist = turtle;
  waist.radius = tuft_over_shoot * turtle.length;
  waist.at += turtle.ahead * (waist.radius / 3);
  Shape tuft{ring_around(waist, 4)};
  for (const double offset : {0.8, -0.6}) tuft.vertices.push_back(waist.at + turtle.ahead * (offset * waist.radius));
  for (std::uint32_t i = 0; i < 4; ++i) {
    tuft.triangles.push_back({i, (i + 1) % 4, 4});
    tuft.triangles.push_back({(i + 1) % 4, i, 5});
  }
  append(leaves, tuft);
}

}  // namespace

std::string rewritten_tree(int rewritings, Random& random) {
  std::string word = "A";
  for (int round = 0; round < rewritings; ++round) {
    std::string next;
    for (const char letter : word) {
      if (letter != 'A') next += letter;
      if (letter == 'A') next += random.chance(fork_in_two_chance) ? "F/[&A]///[&A]" : "F/[&A]//[&A]//[&A]";
    }
    word = std::move(next);
  }
  return word;
}

TreeModel grow_tree(int rewritings, Random random) {
  std::vector<Turtle> stack{{{}, up(1), {1, 0, 0}, random.uniform(2.8, 3.6), trunk_radius_m}};
  const double bend = radians(random.uniform(28, 45));
  const double roll = radians(random.uniform(55, 68));
  TreeModel tree;
  for (const char letter : rewritten_tree(rewritings, random)) {
    Turtle& turtle = stack.back();
    if (letter == 'F') add_shoot(turtle, tree);
    if (letter == 'A') add_tuft(turtle, tree.leaves);
    if (letter == '/') turtle.aside = turned(turtle.aside, turtle.ahead, roll);
    if (letter == '&') turtle.ahead = turned(turtle.ahead, turtle.aside, bend);
    if (letter == ']') stack.pop_back();
    if (letter == '[') stack.push_back(turtle);
  }
  return tree;
}

}  // namespace levelproof
