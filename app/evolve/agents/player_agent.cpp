#include "app/evolve/agents/player_agent.h"

namespace levelproof::evolve {
namespace {

// The factor on playability if the teams can shoot at each other's spawns.
constexpr double exposed_spawn_factor = 0.5;

struct MetricSource {
  const char* figure;
  const char* metric;
  double scale;
};

constexpr std::array metric_sources{
    MetricSource{"way_balance", "balance.way_balance", 100},
    MetricSource{"resource_balance", "balance.resource_balance", 100},
    MetricSource{"cover_balance", "balance.cover_balance", 100},
    MetricSource{"safe_area_balance", "balance.safe_area_balance", 100},
    MetricSource{"open_ground", "balance.open_ground_percent", 1},
    MetricSource{"exposure", "balance.exposure_percent", 1},
    MetricSource{"sightline", "balance.sightline_m", 1},
    MetricSource{"first_contact", "balance.deathmatch.first_contact_s", 1},
    MetricSource{"fight_time", "balance.deathmatch.fight_time_s", 1},
};

// The match results of all modes together.
struct Results {
  double matches = 0;
  double decided = 0;
  double red_wins = 0;
};

Results results_of(const Balance& balance) {
  const auto red_side = std::ranges::find(balance.sides, "red", &Side::name) - balance.sides.begin();
  Results results;
  for (const Contest& contest : balance.contests) {
    results.matches += contest.matches;
    results.decided += contest.shares.at(red_side).decided;
    results.red_wins += contest.shares.at(red_side).wins;
  }
  return results;
}

// The mean of five measures of balance, reduced by the share of draws and of ground with no cover.
double playability_of(const Figures& figures, const Results& results, bool has_exposed_spawn) {
  const auto share = [&](const char* name) { return figures.contains(name) ? figures.at(name) / 100 : 0; };
  const double even_wins = 1 - std::abs(2 * share("red_wins") - 1);
  const double even = (even_wins + share("way_balance") + share("resource_balance") + share("cover_balance") +
                       share("safe_area_balance")) /
                      5;
  return 100 * even * (results.decided / results.matches) * (1 - share("open_ground")) *
         (has_exposed_spawn ? exposed_spawn_factor : 1);
}

}  // namespace

Figures play_figures_of(const Report& report) {
  const Results results = report.balance ? results_of(*report.balance) : Results{};
  if (results.decided == 0) return {{"playability", 0}};
  Figures figures{{"red_wins", 100 * results.red_wins / results.decided},
                  {"warnings", static_cast<double>(report.findings.size())}};
  for (const auto& [figure, metric, scale] : metric_sources) {
    if (report.metrics.contains(metric)) figures[figure] = scale * report.metrics.at(metric);
  }
  figures["playability"] = playability_of(figures, results, report.metrics.at("balance.exposed_spawn_pairs") > 0);
  return rounded_figures(std::move(figures));
}

}  // namespace levelproof::evolve
