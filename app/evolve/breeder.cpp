#include "app/evolve/breeder.h"

#include <fmt/core.h>

#include "app/evolve/agents/novelty_agent.h"
#include "app/evolve/agents/player_agent.h"
#include "app/evolve/breeding.h"
#include "core/parallel.h"
#include "scenarios/check.h"

namespace levelproof::evolve {
namespace {

constexpr int spare_children = 2;
constexpr std::size_t children_screened = 24;

std::vector<Candidate> parents_of(const History& history, const Picks& picks) {
  std::vector<Candidate> parents{history.back().maps.at(picks[0]), history.back().maps.at(picks[1])};
  for (Candidate& parent : parents) parent.origin = Origin::Parent;
  return parents;
}

Candidate child_of(const std::vector<Candidate>& parents, Random& random) {
  return {mutated(crossed(parents[0].genome, parents[1].genome, random), random), Origin::Child};
}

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

Generation Breeder::next(const History& history, const Choice& choice, Offspring offspring) const {
  Random random = random_for(history.size());
  const std::vector<Candidate> parents = parents_of(history, choice.picks);
  const int count = free_slots(parents, offspring);
  std::vector<Candidate> fresh;
  fresh.reserve(count);
  for (int i = 1; i <= count; ++i) {
    if (offspring == Offspring::Strangers) {
      fresh.push_back({city::Genome::drawn(settings_.sections(), random)});
    } else if (i == count && setup_.has_novelty) {
      fresh.push_back({novel_genome(settings_, history, random), Origin::Novel});
    } else {
      fresh.push_back(child_of(parents, random));
    }
  }
  return completed(choice, parents, std::move(fresh));
}

// Matches are too slow for so many children, so they are screened by their plans alone.
Generation Breeder::next(const History& history, const TasteAgent& taste) const {
  Random random = random_for(history.size());
  const Choice choice{Picker::Taste, taste.picks(history.back().maps)};
  std::vector<Candidate> old = parents_of(history, choice.picks);
  add_kept(history, old);
  std::vector<Candidate> children;
  while (children.size() < children_screened) {
    Candidate& child = children.emplace_back(child_of(old, random));
    child.figures = figures_of(city::plan_of(settings_, child.genome));
  }
  std::vector<Candidate> fresh;
  for (const int index : ranking_of(taste.preferences(children))) {
    if (std::ssize(fresh) < free_slots(old, Offspring::Playable)) fresh.push_back(children[index]);
  }
  return completed(choice, std::move(old), std::move(fresh));
}

int Breeder::free_slots(const std::vector<Candidate>& old, Offspring offspring) const {
  const int spares = offspring == Offspring::Playable && setup_.has_player ? spare_children : 0;
  return maps_per_generation - static_cast<int>(old.size()) + spares;
}

Generation Breeder::completed(const Choice& choice, std::vector<Candidate> old, std::vector<Candidate> fresh) const {
  measure(fresh);
  Generation generation{choice, std::move(old), static_cast<int>(fresh.size())};
  generation.maps.insert(generation.maps.end(), fresh.begin(), fresh.end());
  while (generation.maps.size() > maps_per_generation) drop_least_playable_child(generation.maps);
  return generation;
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
