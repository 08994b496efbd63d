// Watches creatures from outside: Bullet says how deep each is in a solid, and no part may off-mesh link.
#pragma once

#include <map>

#include "agents/creatures/creature.h"
#include "tests/support/bullet_referee.h"

namespace levelproof::test {

class CreatureAudit {
 public:
  // Doors count as open.
  explicit CreatureAudit(const Level& level) : referee_(without_doors(level), level.markers.front().position) {}

  // `is_new` at the first tick of a creature's life.
  void look_at(const Creature& creature, bool is_new) {
    const CreatureShape figure = creature.figure();
    std::vector<Vec3> parts = figure.capsules;
    for (const Vec3& feet : parts) look_at(figure.capsule, feet);
    if (figure.box) {
      deepest_ = std::max(deepest_, referee_.depth(*figure.box));
      parts.push_back(figure.box->centre);
    }
    std::vector<Vec3>& before = last_[&creature];
    for (std::size_t i = 0; i < parts.size() && !is_new; ++i)
      longest_move_ = std::max(longest_move_, distance(before[i], parts[i]));
    before = std::move(parts);
    ++frames_;
  }

  void look_at(const Capsule& capsule, const Vec3& feet) {
    deepest_ = std::max(deepest_, referee_.depth(capsule, feet));
  }

  [[nodiscard]] double deepest() const { return deepest_; }
  // m in one tick.
  [[nodiscard]] double longest_move() const { return longest_move_; }
  [[nodiscard]] long frames() const { return frames_; }

 private:
  static Level without_doors(Level level) {
    std::erase_if(level.meshes, [](const Mesh& mesh) { return mesh.door >= 0; });
    return level;
  }

  BulletReferee referee_;
  std::map<const Creature*, std::vector<Vec3>> last_;
  double deepest_ = -infinity;
  double longest_move_ = 0;
  long frames_ = 0;
};

}  // namespace levelproof::test
