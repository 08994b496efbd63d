// Only an irreversible passage can lose the game, and most easily for a player who has done little. There are too many
// sets of keys to try them all, so each such passage is first taken by an eager player, who has done all that is
// harmless. If that one still wins, the win rests on a few earlier actions, and a player who loses must have missed one
// of them. The search goes on with each of those excluded in turn.
#include "agents/progression/soft_lock.h"

#include <deque>
#include <set>

namespace levelproof {
namespace {

constexpr std::size_t max_stages = 20'000;
constexpr std::size_t max_shortening_situations = 50'000;

bool includes(std::vector<int> whole, std::vector<int> part) {
  std::ranges::sort(whole);
  return std::ranges::all_of(part, [&](int item) { return std::ranges::binary_search(whole, item); });
}

class LockSearch {
 public:
  LockSearch(ProgressionSearch& search, const Situation& start, const Flags& goals, const Flags& excused)
      : search_(search), passages_(search.passages()), start_(start), goals_(goals) {
    for (int index = 0; index < std::ssize(passages_); ++index) {
      const Passage& passage = passages_[index];
      if (search.is_sink(passage.to)) continue;
      const bool is_final = !can_be_taken_back(passage);
      can_leave_behind_ = can_leave_behind_ || is_final;
      if (excused[passage.to] == 0 && (is_final || (passage.action >= 0 && search.locks().can_spend(passage.action))))
        risky_.push_back(index);
    }
    std::stable_partition(risky_.begin(), risky_.end(), [&](int index) { return passages_[index].is_proven; });
  }

  std::optional<SoftLock> run() {
    if (is_lost(start_)) return SoftLock{{}, start_, true};
    for (const int index : risky_) {
      if (std::optional<Plan> plan = plan_to_lose_by(index)) return shortest(*plan, index);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool can_be_taken_back(const Passage& passage) const {
    const auto is_trigger = [&](int barrier) { return search_.locks().trip_of(barrier) >= 0; };
    const auto is_way_back = [&](const Passage& other) {
      return other.from == passage.to && other.to == passage.from && other.action < 0 && other.is_proven &&
             includes(passage.barriers, other.barriers) && includes(passage.needs, other.needs);
    };
    return passage.is_proven && std::ranges::none_of(passage.barriers, is_trigger) &&
           (passage.from == passage.to || std::ranges::any_of(passages_, is_way_back));
  }

  bool is_lost(const Situation& situation) {
    const auto [entry, is_new] = is_lost_.try_emplace(situation, false);
    if (is_new) entry->second = !search_.can_win(situation, goals_);
    return entry->second;
  }

  const std::vector<ProgressionSearch::Stage>& stages_without(const Flags& excluded) {
    const auto [entry, is_new] = stages_.try_emplace(excluded);
    if (is_new) entry->second = search_.stages_from(start_, excluded, max_stages);
    if (entry->second.size() > max_stages) throw SearchTooLarge{};
    return entry->second;
  }

  // The plan up to the passage.
  std::optional<Plan> plan_to_lose_by(int index) {
    const Passage& passage = passages_[index];
    std::deque<Flags> pending{Flags(start_.progress.done.size())};
    std::set<Flags> seen;
    for (; !pending.empty(); pending.pop_front()) {
      search_.count_steps(std::ssize(stages_without(pending.front())));
      for (const ProgressionSearch::Stage& stage : stages_without(pending.front())) {
        if (stage.region[passage.from] == 0) continue;
        const std::optional<ProgressState> progress = search_.after(passage, stage.situation.progress);
        if (progress && is_lost({passage.to, *progress})) return stage.plan;
        for (const int action : actions_to_exclude(passage, stage.situation.progress, progress)) {
          Flags excluded = pending.front();
          excluded[action] = 1;
          if (seen.insert(excluded).second) pending.push_back(std::move(excluded));
        }
      }
    }
    return std::nullopt;
  }

  std::vector<int> actions_to_exclude(const Passage& passage, const ProgressState& before,
                                      const std::optional<ProgressState>& after) {
    if (!can_leave_behind_) return {};
    // The eager player has done the passage's own action, maybe in a safer way.
    if (!after)
      return passage.action >= 0 && before.done[passage.action] != 0 ? std::vector{passage.action} : std::vector<int>{};
    std::vector<int> actions;
    for (int action = 0; action < std::ssize(before.done); ++action) {
      if (before.done[action] != 0 && search_.locks().actions()[action].kind != ActionKind::Trip)
        actions.push_back(action);
    }
    Situation poorest{passage.to, *after};
    forget_needless(actions, poorest);
    std::erase_if(actions, [&](int action) { return poorest.progress.done[action] == 0; });
    return actions;
  }

  // Forgets as many of the actions as leaves the game winnable, by halves, since most of them are needless.
  void forget_needless(std::span<const int> actions, Situation& situation) {
    Situation poorer = situation;
    for (const int action : actions) poorer.progress.done[action] = 0;
    if (!is_lost(poorer)) {
      situation = std::move(poorer);
    } else if (actions.size() > 1) {
      forget_needless(actions.first(actions.size() / 2), situation);
      forget_needless(actions.subspan(actions.size() / 2), situation);
    }
  }

  SoftLock shortest(const Plan& lead, int last) {
    const auto loses = [&](const Situation& at) {
      const std::optional<Situation> end = search_.play(at, {last});
      return end && is_lost(*end);
    };
    Plan plan = lead;
    bool is_shortest = false;
    try {
      plan = search_.trimmed(start_, plan, loses);
      is_shortest = passages_[last].is_proven && shorten(plan, last);
    } catch (const SearchTooLarge&) {
      is_shortest = false;
    }
    plan.push_back(last);
    return {plan, *search_.play(start_, plan), is_shortest};
  }

  // A plain breadth-first search for a loss after fewer actions. Returns false if it is cut short.
  bool shorten(Plan& plan, int& last) {
    std::vector<std::pair<Situation, Plan>> queue{{start_, {}}};
    std::set<Situation> seen{start_};
    for (std::size_t next = 0; next < queue.size() && queue[next].second.size() < plan.size(); ++next) {
      if (queue.size() > max_shortening_situations) return false;
      const auto [at, so_far] = queue[next];
      const Flags areas = search_.areas_from(at);
      search_.count_steps(std::ssize(passages_));
      for (int index = 0; index < std::ssize(passages_); ++index) {
        const Passage& passage = passages_[index];
        if (areas[passage.from] == 0 || !passage.is_proven || search_.is_sink(passage.to)) continue;
        const std::optional<ProgressState> progress = search_.after(passage, at.progress);
        if (!progress) continue;
        if (std::ranges::find(risky_, index) != risky_.end() && is_lost({passage.to, *progress})) {
          plan = so_far;
          last = index;
          return true;
        }
        if (*progress == at.progress || !seen.insert({passage.to, *progress}).second) continue;
        queue.emplace_back(Situation{passage.to, *progress}, so_far).second.push_back(index);
      }
    }
    return true;
  }

  ProgressionSearch& search_;
  const std::vector<Passage>& passages_;
  const Situation& start_;
  const Flags& goals_;
  std::vector<int> risky_;  // passages
  bool can_leave_behind_ = false;
  std::map<Situation, bool> is_lost_;
  std::map<Flags, std::vector<ProgressionSearch::Stage>> stages_;  // by the excluded actions
};

}  // namespace

std::optional<SoftLock> find_soft_lock(ProgressionSearch& search, const Situation& start, const Flags& goals,
                                       const Flags& excused) {
  return LockSearch(search, start, goals, excused).run();
}

}  // namespace levelproof
