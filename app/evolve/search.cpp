#include "app/evolve/search.h"

#include <fmt/core.h>

#include "app/evolve/aerial_view.h"
#include "app/evolve/agents/taste_agent.h"
#include "app/files.h"
#include "formats/export.h"

namespace levelproof::evolve {
namespace {

constexpr int result_format = 1;
constexpr double retest_matches_factor = 4;

std::vector<double> scores_of(const Generation& generation, const Mix& mix) {
  std::vector<double> scores;
  scores.reserve(generation.maps.size());
  for (const Candidate& map : generation.maps) scores.push_back(mix.score_of(map.figures));
  return scores;
}

// The best of many maps is also one that was lucky in its few matches. New matches show what it is worth.
Candidate retested(Candidate map, const Breeder& breeder) {
  Profile profile = breeder.setup().profile;
  profile.balance.seed += 1;
  profile.balance.matches *= retest_matches_factor;
  breeder.measure(map, profile, breeder.setup().threads);
  return map;
}

Json json_of(const Candidate& map, const Mix& mix) {
  return {{"score", rounded(mix.score_of(map.figures))}, {"figures", map.figures}, {"warnings", map.warnings}};
}

}  // namespace

Json search(Evolution& evolution, const Mix& mix, int generations, Offspring offspring) {
  const History& history = evolution.history();
  while (std::ssize(history) < generations) {
    const std::vector<double> scores = scores_of(history.back(), mix);
    fmt::print(stderr, "generation {} of {}: the best scores {:.3f}\n", history.size(), generations,
               std::ranges::max(scores));
    evolution.breed({Picker::Mix, best_two(scores)}, offspring);
  }
  int evaluations = 0;
  Json progress = Json::array();
  for (const Generation& generation : history) {
    evaluations += generation.evaluations;
    progress.push_back(rounded(std::ranges::max(scores_of(generation, mix))));
  }

  // The parents are kept, so the last generation holds the best that this mix has picked.
  const Candidate& best = history.back().maps[best_two(scores_of(history.back(), mix))[0]];
  const Scene scene = evolution.breeder().scene_of(best);
  const std::filesystem::path file = evolution.store().folder() / "best.glb";
  write_file(file, export_glb(scene));
  write_file(evolution.store().folder() / "best.png", aerial_png(assemble_level(scene, {})));
  return {{"format", result_format},
          {"file", file.string()},
          {"generations", history.size()},
          {"evaluations", evaluations},
          {"scores", progress},
          {"best", json_of(best, mix)},
          {"retest", json_of(retested(best, evolution.breeder()), mix)}};
}

}  // namespace levelproof::evolve
