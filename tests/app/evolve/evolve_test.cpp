// Breeding, the three agents and the mix.
#include <numeric>

#include "app/evolve/agents/novelty_agent.h"
#include "app/evolve/agents/player_agent.h"
#include "app/evolve/agents/taste_agent.h"
#include "app/evolve/breeder.h"
#include "app/evolve/breeding.h"
#include "app/evolve/mix.h"
#include "tests/support/checking.h"

namespace levelproof::evolve {
namespace {

using test::for_each_seed;
using testing::ElementsAre;

constexpr int sections = 6;

// Its figures have nothing to do with its genome.
Candidate made_up_map(Random& random) {
  Candidate map{city::Genome::drawn(sections, random)};
  for (const FigureSpec& spec : plan_figure_specs()) map.figures[spec.name] = random.uniform(0, spec.span);
  return map;
}

std::vector<Candidate> made_up_maps(Random& random) {
  std::vector<Candidate> maps;
  while (maps.size() < maps_per_generation) maps.push_back(made_up_map(random));
  return maps;
}

Picks greenest_of(const std::vector<Candidate>& maps) {
  std::vector<double> parks;
  parks.reserve(maps.size());
  for (const Candidate& map : maps) parks.push_back(map.figures.at("parks"));
  return best_two(parks);
}

History history_of_green_picks(Picker by, Random& random) {
  History history{{std::nullopt, made_up_maps(random)}};
  while (history.size() < 12) history.push_back({Choice{by, greenest_of(history.back().maps)}, made_up_maps(random)});
  return history;
}

Breeder small_breeder(Random& random, bool has_player) {
  Setup setup{std::to_string(random.next()), {{"size", "100"}}};
  setup.has_player = has_player;
  setup.threads = 2;
  setup.profile.balance.points = 100;
  setup.profile.balance.matches = 4;
  return Breeder(setup);
}

TEST(Breeding, AChildHasWholeSectionsOfEachParent) {
  for_each_seed(5, [](Random& random) {
    const std::array parents{city::Genome::drawn(sections, random), city::Genome::drawn(sections, random)};
    const city::Genome child = crossed(parents[0], parents[1], random);
    std::array<int, 2> inherited{};
    for (int section = 0; section < sections * sections; ++section) {
      const int first = child.first_of_section(section, 0);
      const int last = child.first_of_section(section + 1, 0);
      for (const int parent : {0, 1}) {
        inherited[parent] += std::equal(child.genes().begin() + first, child.genes().begin() + last,
                                        parents[parent].genes().begin() + first);
      }
    }
    EXPECT_EQ(inherited[0] + inherited[1], sections * sections);
    EXPECT_GE(std::ranges::min(inherited), 9);
  });
}

TEST(Breeding, MutationChangesFewGenesAndKeepsThemInRange) {
  for_each_seed(5, [](Random& random) {
    city::Genome genome = city::Genome::drawn(sections, random);
    for (int round = 0; round < 50; ++round) {
      const city::Genome before = std::exchange(genome, mutated(genome, random));
      const int changed = std::transform_reduce(genome.genes().begin(), genome.genes().end(), before.genes().begin(), 0,
                                                std::plus{}, std::not_equal_to{});
      EXPECT_GT(changed, 0);
      EXPECT_LT(changed, std::ssize(genome.genes()) / 8);
    }
    EXPECT_EQ(city::Genome::from_text(sections, genome.text()), genome);
  });
}

TEST(TasteAgent, FindsTheOneFigureThatTheDesignerPicksBy) {
  for_each_seed(5, [](Random& random) {
    const TasteAgent agent(history_of_green_picks(Picker::Designer, random));
    ASSERT_TRUE(agent.is_ready());
    EXPECT_THAT(agent.rules(), ElementsAre("parks no lower (154 of 154 pairs)"));
    const std::vector<Candidate> maps = made_up_maps(random);
    EXPECT_EQ(agent.picks(maps), greenest_of(maps));
  });
}

TEST(TasteAgent, LearnsNothingFromItsOwnPicks) {
  Random random(1);
  const TasteAgent agent(history_of_green_picks(Picker::Taste, random));
  EXPECT_EQ(agent.lessons(), 0);
  EXPECT_FALSE(agent.is_ready());
}

TEST(NoveltyAgent, MeasuresInSpansToTheThreeNearest) {
  Random random(1);
  const Candidate map = made_up_map(random);
  const FigureSpec& spec = plan_figure_specs().front();
  History history(1);
  for (const double spans : {9, -1, 2, 6}) history[0].maps.emplace_back(map).figures[spec.name] += spans * spec.span;
  EXPECT_NEAR(novelty_of(map.figures, history), (1 + 2 + 6) / 3.0, 1e-9);
}

TEST(NoveltyAgent, AddsMapsThatAreMoreUnlikeThanRandomOnes) {
  Random random(1);
  const Breeder breeder = small_breeder(random, false);
  History history{breeder.first()};
  double lead = 0;
  while (history.size() < 10) {
    const Choice choice{Picker::Designer, {0, 1}};
    lead -= novelty_of(breeder.next(history, choice, Offspring::Strangers).maps.back().figures, history);
    Generation next = breeder.next(history, choice, Offspring::Children);
    ASSERT_EQ(next.maps.back().origin, Origin::Novel);
    lead += novelty_of(next.maps.back().figures, history);
    history.push_back(std::move(next));
  }
  EXPECT_GT(lead, 1);
}

TEST(PlayerAgent, ScoresByTheStatedFormula) {
  Report report{.metrics = {{"balance.way_balance", 0.9},
                            {"balance.resource_balance", 0.2},
                            {"balance.cover_balance", 1},
                            {"balance.safe_area_balance", 0.4},
                            {"balance.open_ground_percent", 10},
                            {"balance.exposed_spawn_pairs", 0}}};
  EXPECT_EQ(play_figures_of(report), (Figures{{"playability", 0}}));
  report.balance = Balance{true, {{"blue"}, {"red"}}};
  report.balance->contests = {{"deathmatch", 10, 2, {{1, 8}, {7, 8}}}, {"objective", 10, 2, {{3, 8}, {5, 8}}}};
  EXPECT_EQ(play_figures_of(report).at("red_wins"), 75);
  EXPECT_NEAR(play_figures_of(report).at("playability"), 100 * 0.6 * 0.8 * 0.9, 1e-3);
  report.metrics["balance.exposed_spawn_pairs"] = 1;
  EXPECT_NEAR(play_figures_of(report).at("playability"), 50 * 0.6 * 0.8 * 0.9, 1e-3);
}

TEST(PlayerAgent, MeasuresEveryFigureAndDropsTheLeastPlayableChildren) {
  Random random(1);
  const Breeder breeder = small_breeder(random, true);
  const History history{breeder.first()};
  for (const FigureSpec& spec : all_figure_specs())
    EXPECT_TRUE(history[0].maps[0].figures.contains(spec.name)) << spec.name;
  // The first six children are the same in both broods.
  const auto playability_of = [&](Offspring brood) {
    double sum = 0;
    for (const Candidate& map : breeder.next(history, {Picker::Designer, {2, 5}}, brood).maps)
      sum += map.origin == Origin::Child ? map.figures.at("playability") : 0;
    return sum;
  };
  EXPECT_GT(playability_of(Offspring::Playable), playability_of(Offspring::Children));
}

TEST(Breeder, KeepsTheDesignersPicksWhileTheTasteAgentPicks) {
  Random random(1);
  const Breeder breeder = small_breeder(random, false);
  History history{breeder.first()};
  history.push_back(breeder.next(history, {Picker::Designer, {3, 7}}, Offspring::Playable));
  const TasteAgent other_taste(history_of_green_picks(Picker::Designer, random));
  while (history.size() < 5) history.push_back(breeder.next(history, other_taste));
  const std::vector<Candidate>& maps = history.back().maps;
  EXPECT_EQ(std::ssize(maps), maps_per_generation);
  EXPECT_EQ(std::ranges::count(maps, Origin::Kept, &Candidate::origin), 2);
  for (const int picked : {3, 7})
    EXPECT_EQ(std::ranges::count(maps, history[0].maps[picked].genome, &Candidate::genome), 1);
}

TEST(Mix, IsTheWeightedMeanInSpans) {
  // Their spans are 40, 20 and 10.
  const Mix mix({"buildings=max:2", "parks=min", "height=15"}, false);
  EXPECT_DOUBLE_EQ(mix.score_of({{"buildings", 60}, {"parks", 10}, {"height", 20}}), (2 * 1.5 - 0.5 - 0.5) / 4);
  EXPECT_EQ(mix.score_of({{"buildings", 60}, {"parks", 10}}), -infinity);
}

}  // namespace
}  // namespace levelproof::evolve
