// Makes and measures the maps of each generation. The same setup and picks give the same maps.
#pragma once

#include "app/evolve/agents/taste_agent.h"
#include "generators/generator.h"
#include "level/profile.h"

namespace levelproof::evolve {

struct Setup {
  std::string seed = "1";
  std::map<std::string, std::string> rules{};  // of the city generator
  Profile profile{};
  bool has_player = true;
  bool has_novelty = true;
  int threads = 1;
};

// What fills a generation besides the two parents.
enum class Offspring : std::uint8_t {
  Children,
  Playable,   // children too, but some more are bred, and the player agent drops the least playable
  Strangers,  // random maps, as a baseline
};

class Breeder {
 public:
  // Throws InputError.
  explicit Breeder(Setup setup);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const city::Settings& settings() const { return settings_; }

  [[nodiscard]] Generation first() const;
  // The picked maps of the last generation come first in it.
  [[nodiscard]] Generation next(const History& history, const Choice& choice, Offspring offspring) const;
  // The taste agent picks the parents. It also screens many more children than are kept.
  [[nodiscard]] Generation next(const History& history, const TasteAgent& taste) const;

  void measure(Candidate& map, const Profile& profile, int threads) const;
  // The scene records the rules and the genome, from which `generate city` can make it again.
  [[nodiscard]] Scene scene_of(const Candidate& map) const;

 private:
  [[nodiscard]] int free_slots(const std::vector<Candidate>& old, Offspring offspring) const;
  [[nodiscard]] Generation completed(const Choice& choice, std::vector<Candidate> old,
                                     std::vector<Candidate> fresh) const;
  void measure(std::vector<Candidate>& maps) const;
  [[nodiscard]] Random random_for(std::size_t generation) const;

  Setup setup_;
  city::Settings settings_;
};

}  // namespace levelproof::evolve
