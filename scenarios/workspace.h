// What is costly and shared between checks. Each part is built once, when it is first asked for.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "agents/survey.h"
#include "sim/navmesh.h"

namespace levelproof {

enum class DoorLock : std::uint8_t {
  None,        // it opens on touch
  HasKey,      // shut until its key is fetched
  MissingKey,  // shut for good
};

[[nodiscard]] DoorLock lock_of(const Level& level, const Marker& door);

class Workspace {
 public:
  // `threads` is 0 for every core.
  Workspace(const Level& level, const Profile& profile, int threads);

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] int threads() const { return threads_; }
  // The doors that open on touch are open, and the locked ones are shut.
  [[nodiscard]] const WorldState& doors() const { return doors_; }

  [[nodiscard]] const World& world();
  // Of the world and all markers, which may hang in the air beyond it.
  [[nodiscard]] Box bounds();
  [[nodiscard]] Survey& survey(const std::string& body);
  // On a very large level it covers only the surroundings of the first `focus` that it is given.
  [[nodiscard]] Navmesh& navmesh(const std::string& body, const std::vector<Vec3>& focus);

 private:
  const Level& level_;
  const Profile& profile_;
  int threads_;
  WorldState doors_;
  std::optional<World> world_;
  std::map<std::string, std::unique_ptr<Survey>> surveys_;
  std::map<std::string, std::unique_ptr<Navmesh>> navmeshes_;
};

// Lets the survey's body take the level's links. Returns a sentence for each link that cannot be taken.
std::vector<std::string> add_links(const Level& level, Survey& survey);

}  // namespace levelproof
