// A map is picked for being better than the others of its generation, and is passed over once they have improved. So
// the tree does not learn from single maps, but from pairs of a picked and an unpicked one.
#include "app/evolve/agents/taste_agent.h"

#include <fmt/format.h>

#include <numeric>

#include "core/text.h"

namespace levelproof::evolve {
namespace {

// Whether the first map of a pair is the worse or the better.
enum Label : std::uint8_t { Worse, Better, LabelCount };

// Between two maps that the tree cannot tell apart, the more playable wins.
constexpr double preference_per_playability = 1e-6;

// Whether the first map leads in each figure, as 1, 0 or -1, and then each figure's mean over the two. The size of a
// lead is left out, or what was learnt from the unlike maps of the start would not tell close relatives apart. With
// the means, the tree can learn that more is better only up to a point.
std::vector<double> attributes_of(const std::vector<FigureSpec>& specs, const Figures& first, const Figures& second) {
  std::vector<double> values(2 * specs.size());
  for (std::size_t i = 0; i < specs.size(); ++i) {
    const auto a = first.find(specs[i].name);
    const auto b = second.find(specs[i].name);
    if (a == first.end() || b == second.end()) continue;
    values[i] = a->second > b->second ? 1 : a->second < b->second ? -1 : 0;
    values[specs.size() + i] = (a->second + b->second) / 2;
  }
  return values;
}

// The values for which a leaf holds: above `low`, and up to `high`.
struct Band {
  double low = -infinity;
  double high = infinity;
};

struct Rule {
  std::map<int, Band> bands{};  // by attribute
  int right = 0;
  int cases = 0;
};

void collect_rules(const DecisionTree& tree, const Rule& rule, std::vector<Rule>& rules) {
  if (tree.is_leaf()) {
    if (tree.counts[Better] > tree.counts[Worse]) rules.push_back({rule.bands, tree.counts[Better], tree.total()});
    return;
  }
  Rule low = rule;
  low.bands[tree.attribute].high = tree.threshold;
  collect_rules(tree.branches[0], low, rules);
  Rule high = rule;
  high.bands[tree.attribute].low = tree.threshold;
  collect_rules(tree.branches[1], high, rules);
}

std::string words_of_lead(const FigureSpec& spec, const Band& band) {
  const bool may_be_lower = band.low < -1;
  const bool may_be_equal = band.low < 0 && band.high >= 0;
  const bool may_be_higher = band.high >= 1;
  const char* unless_equal = may_be_higher ? "higher" : "lower";
  const char* or_equal = may_be_higher ? "no lower" : may_be_lower ? "no higher" : "the same";
  return fmt::format("{} {}", lower_case(spec.label), may_be_equal ? or_equal : unless_equal);
}

std::string words_of_mean(const FigureSpec& spec, const Band& band) {
  const std::string range = band.high == infinity   ? fmt::format("over {:.0f}", band.low)
                            : band.low == -infinity ? fmt::format("up to {:.0f}", band.high)
                                                    : fmt::format("from {:.0f} to {:.0f}", band.low, band.high);
  return fmt::format("both with {} {}{}{}", lower_case(spec.label), range, *spec.unit == '\0' ? "" : " ", spec.unit);
}

}  // namespace

TasteAgent::TasteAgent(const History& history) {
  std::vector<Example> examples;
  for (std::size_t next = 1; next < history.size(); ++next) {
    const Choice& choice = *history[next].choice;
    if (choice.by != Picker::Designer) continue;
    ++lessons_;
    const std::vector<Candidate>& maps = history[next - 1].maps;
    for (int other = 0; other < std::ssize(maps); ++other) {
      if (other == choice.picks[0] || other == choice.picks[1]) continue;
      for (const int picked : choice.picks) {
        examples.push_back({attributes_of(specs_, maps[picked].figures, maps[other].figures), Better});
        examples.push_back({attributes_of(specs_, maps[other].figures, maps[picked].figures), Worse});
      }
    }
  }
  tree_ = learn_tree(examples, LabelCount);
}

// Each pair is asked about both ways round, since the tree need not be symmetric.
std::vector<double> TasteAgent::preferences(const std::vector<Candidate>& maps) const {
  std::vector<double> preferences(maps.size());
  const double duels = 2 * (static_cast<double>(maps.size()) - 1);
  for (std::size_t map = 0; map < maps.size(); ++map) {
    for (std::size_t other = 0; other < maps.size(); ++other) {
      if (other == map) continue;
      const double chance = tree_.chance_of(Better, attributes_of(specs_, maps[map].figures, maps[other].figures));
      preferences[map] += chance / duels;
      preferences[other] += (1 - chance) / duels;
    }
  }
  return preferences;
}

Picks TasteAgent::picks(const std::vector<Candidate>& maps) const {
  std::vector<double> scores = preferences(maps);
  for (std::size_t map = 0; map < maps.size(); ++map) {
    if (maps[map].figures.contains("playability"))
      scores[map] += preference_per_playability * maps[map].figures.at("playability");
  }
  return best_two(scores);
}

std::vector<std::string> TasteAgent::rules() const {
  std::vector<Rule> rules;
  collect_rules(tree_, {}, rules);
  std::ranges::stable_sort(rules, std::greater{}, &Rule::right);
  std::vector<std::string> sentences;
  sentences.reserve(rules.size());
  for (const Rule& rule : rules) {
    std::vector<std::string> conditions;
    conditions.reserve(rule.bands.size());
    for (const auto& [attribute, band] : rule.bands) {
      const auto words_of = attribute < std::ssize(specs_) ? words_of_lead : words_of_mean;
      conditions.push_back(words_of(specs_[attribute % specs_.size()], band));
    }
    sentences.push_back(fmt::format("{} ({} of {} pairs)", fmt::join(conditions, ", "), rule.right, rule.cases));
  }
  return sentences;
}

std::vector<int> ranking_of(const std::vector<double>& scores) {
  std::vector<int> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](int index) { return scores[index]; });
  return order;
}

Picks best_two(const std::vector<double>& scores) {
  const std::vector<int> order = ranking_of(scores);
  return {order[0], order[1]};
}

}  // namespace levelproof::evolve
