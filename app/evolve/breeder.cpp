#include "app/evolve/breeder.h"

#include <fmt/core.h>

#include "app/evolve/breeding.h"
#include "app/evolve/novelty_agent.h"
#include "app/evolve/player_agent.h"
#include "generators/city.h"
#include "scenarios/check.h"
#include "sim/parallel.h"

namespace levelproof::evolve {
namespace {

constexpr int spare_children = 2;

void drop_least_playable_child(std::vector<Candidate>& maps) {
  maps.erase(std::ranges::min_element(maps, {}, [](const Candidate& map) {
    return map.origin == Origin::Child ? map.figures.at("playability") : infinity;
  }));
}

// The designer's last picks stay on show while the taste agent picks, so that it cannot lose them.
void add_kept(const History& history, std::vector<Candidate>& maps) {
  const auto bred = std::find_if(history.rbegin(), history.rend(), [](const Generation& generation) {
    return generation.choice && generation.choice->by == Picker::Designer;
  });
  if (bred == history.rend()) return;
  for (const Candidate& picked : std::span(bred->maps).first(2)) {
    if (std::ranges::find(maps, picked.genome, &Candidate::genome) == maps.end())
      maps.emplace_back(picked).origin = Origin::Kept;
  }
}

}  // namespace

Breeder::Breeder(Setup setup) : setup_(std::move(setup)) {
  if (setup_.rules.contains("genome")) throw InputError("city.genome cannot be set: evolve breeds its own");
  // Only the generator knows every rule.
  static_cast<void>(generate({"city", setup_.seed, Rules(setup_.rules)}));
  settings_ = city::settings_of(Rules(setup_.rules));
}

Random Breeder::random_for(std::size_t generation) const {
  return Random::from_text(setup_.seed, fmt::format("generation {}", generation));
}

Generation Breeder::first() const {
  Random random = random_for(0);
  std::vector<Candidate> maps;
  while (maps.size() < maps_per_generation) maps.push_back({city::Genome::drawn(settings_.sections(), random)});
  measure(maps);
  return {std::nullopt, std::move(maps), maps_per_generation};
}

Generation Breeder::next(const History& history, const Choice& choice, Brood brood) const {
  Random random = random_for(history.size());
  std::vector<Candidate> old{history.back().maps.at(choice.picks[0]), history.back().maps.at(choice.picks[1])};
  for (Candidate& parent : old) parent.origin = Origin::Parent;
  if (choice.by == Picker::Taste) add_kept(history, old);
  const int spares = brood == Brood::Playable && setup_.has_player ? spare_children : 0;
  const int count = maps_per_generation - static_cast<int>(old.size()) + spares;

  std::vector<Candidate> maps;
  maps.reserve(maps_per_generation + spares);
  for (int i = 1; i <= count; ++i) {
    if (brood == Brood::Strangers) {
      maps.push_back({city::Genome::drawn(settings_.sections(), random)});
    } else if (i == count && setup_.has_novelty) {
      maps.push_back({novel_genome(settings_, history, random), Origin::Novel});
    } else {
      maps.push_back({mutated(crossed(old[0].genome, old[1].genome, random), random), Origin::Child});
    }
  }
  measure(maps);
  for (int i = 0; i < spares; ++i) drop_least_playable_child(maps);
  maps.insert(maps.begin(), old.begin(), old.end());
  return {choice, std::move(maps), count};
}

void Breeder::measure(std::vector<Candidate>& maps) const {
  parallel_for(static_cast<int>(maps.size()), setup_.threads, [&](int i) { measure(maps[i], setup_.profile, 1); });
}

void Breeder::measure(Candidate& map, const Profile& profile, int threads) const {
  const city::Plan plan = city::plan_of(settings_, map.genome);
  map.figures = figures_of(plan);
  if (!setup_.has_player) return;
  const Report report =
      check(assemble_level(city::scene_of(plan), {}), profile, {.only = {"balance"}, .threads = threads});
  map.figures.merge(play_figures_of(report));
  map.warnings.clear();
  for (const Finding& finding : report.findings) map.warnings.push_back(finding.code + ": " + finding.message);
  for (const Doubt& doubt : report.doubts) map.warnings.push_back("doubt: " + doubt.message);
}

Scene Breeder::scene_of(const Candidate& map) const {
  std::map<std::string, std::string> rules = setup_.rules;
  rules["genome"] = map.genome.text();
  return generate({"city", setup_.seed, Rules(std::move(rules))}).scene;
}

}  // namespace levelproof::evolve
