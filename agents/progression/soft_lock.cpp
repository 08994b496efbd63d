// Only a passage that cannot be taken back can lose the game, and it does so most easily for a player who has done
// little. But there are too many sets of keys to try them all. So each such passage is taken by the most eager player
// first. If that one still wins, the win rests on a few earlier deeds, and a player who loses must have missed one of
// them. The search goes on with each of those shunned in turn.
#include "agents/progression/soft_lock.h"

#include <deque>
#include <map>
#include <set>
#include <span>

namespace levelproof {
namespace {

constexpr std::size_t most_stages = 20'000;
constexpr std::size_t most_shortening_situations = 50'000;

bool includes(std::vector<int> whole, std::vector<int> part) {
  std::ranges::sort(whole);
  return std::ranges::all_of(part, [&](int item) { return std::ranges::binary_search(whole, item); });
}

class LockSearch {
 public:
  LockSearch(Quest& quest, const Situation& start, const Flags& goals, const Flags& excused)
      : quest_(quest), passages_(quest.passages()), start_(start), goals_(goals) {
    for (int index = 0; index < std::ssize(passages_); ++index) {
      const Passage& passage = passages_[index];
      if (quest.is_sink(passage.to)) continue;
      const bool is_final = !can_be_taken_back(passage);
      can_leave_behind_ = can_leave_behind_ || is_final;
      if (excused[passage.to] == 0 && (is_final || (passage.deed >= 0 && quest.locks().can_spend(passage.deed))))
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
    const auto is_trigger = [&](int barrier) { return quest_.locks().trip_of(barrier) >= 0; };
    const auto is_way_back = [&](const Passage& other) {
      return other.from == passage.to && other.to == passage.from && other.deed < 0 && other.is_proven &&
             includes(passage.barriers, other.barriers) && includes(passage.needs, other.needs);
    };
    return passage.is_proven && std::ranges::none_of(passage.barriers, is_trigger) &&
           (passage.from == passage.to || std::ranges::any_of(passages_, is_way_back));
  }

  bool is_lost(const Situation& situation) {
    const auto [entry, is_new] = is_lost_.try_emplace(situation, false);
    if (is_new) entry->second = !quest_.can_win(situation, goals_);
    return entry->second;
  }

  const std::vector<Quest::Stage>& stages_without(const Flags& shunned) {
    const auto [entry, is_new] = stages_.try_emplace(shunned);
    if (is_new) entry->second = quest_.stages_from(start_, shunned, most_stages);
    if (entry->second.size() > most_stages) throw QuestTooLarge{};
    return entry->second;
  }

  // The plan up to the passage.
  std::optional<Plan> plan_to_lose_by(int index) {
    const Passage& passage = passages_[index];
    std::deque<Flags> pending{Flags(start_.facts.done.size())};
    std::set<Flags> seen;
    for (; !pending.empty(); pending.pop_front()) {
      quest_.count_steps(std::ssize(stages_without(pending.front())));
      for (const Quest::Stage& stage : stages_without(pending.front())) {
        if (stage.region[passage.from] == 0) continue;
        const std::optional<Facts> facts = quest_.after(passage, stage.situation.facts);
        if (facts && is_lost({passage.to, *facts})) return stage.plan;
        for (const int deed : deeds_to_shun(passage, stage.situation.facts, facts)) {
          Flags shunned = pending.front();
          shunned[deed] = 1;
          if (seen.insert(shunned).second) pending.push_back(std::move(shunned));
        }
      }
    }
    return std::nullopt;
  }

  std::vector<int> deeds_to_shun(const Passage& passage, const Facts& before, const std::optional<Facts>& after) {
    if (!can_leave_behind_) return {};
    // The eager player has done the passage's own deed, maybe in a safer way.
    if (!after)
      return passage.deed >= 0 && before.done[passage.deed] != 0 ? std::vector{passage.deed} : std::vector<int>{};
    std::vector<int> deeds;
    for (int deed = 0; deed < std::ssize(before.done); ++deed) {
      if (before.done[deed] != 0 && quest_.locks().deeds()[deed].kind != DeedKind::Trip) deeds.push_back(deed);
    }
    Situation poorest{passage.to, *after};
    forget_needless(deeds, poorest);
    std::erase_if(deeds, [&](int deed) { return poorest.facts.done[deed] == 0; });
    return deeds;
  }

  // Forgets as many of the deeds as leaves the game winnable, by halves, since most of them are needless.
  void forget_needless(std::span<const int> deeds, Situation& situation) {
    Situation poorer = situation;
    for (const int deed : deeds) poorer.facts.done[deed] = 0;
    if (!is_lost(poorer)) {
      situation = std::move(poorer);
    } else if (deeds.size() > 1) {
      forget_needless(deeds.first(deeds.size() / 2), situation);
      forget_needless(deeds.subspan(deeds.size() / 2), situation);
    }
  }

  SoftLock shortest(const Plan& lead, int last) {
    const auto loses = [&](const Situation& at) {
      const std::optional<Situation> end = quest_.play(at, {last});
      return end && is_lost(*end);
    };
    Plan plan = lead;
    bool is_shortest = false;
    try {
      plan = quest_.trimmed(start_, plan, loses);
      is_shortest = passages_[last].is_proven && shorten(plan, last);
    } catch (const QuestTooLarge&) {
      is_shortest = false;
    }
    plan.push_back(last);
    return {plan, *quest_.play(start_, plan), is_shortest};
  }

  // A plain breadth-first search for a loss after fewer actions. Returns false if it is cut short.
  bool shorten(Plan& plan, int& last) {
    std::vector<std::pair<Situation, Plan>> queue{{start_, {}}};
    std::set<Situation> seen{start_};
    for (std::size_t next = 0; next < queue.size() && queue[next].second.size() < plan.size(); ++next) {
      if (queue.size() > most_shortening_situations) return false;
      const auto [at, so_far] = queue[next];
      const Flags areas = quest_.areas_from(at);
      quest_.count_steps(std::ssize(passages_));
      for (int index = 0; index < std::ssize(passages_); ++index) {
        const Passage& passage = passages_[index];
        if (areas[passage.from] == 0 || !passage.is_proven || quest_.is_sink(passage.to)) continue;
        const std::optional<Facts> facts = quest_.after(passage, at.facts);
        if (!facts) continue;
        if (std::ranges::find(risky_, index) != risky_.end() && is_lost({passage.to, *facts})) {
          plan = so_far;
          last = index;
          return true;
        }
        if (*facts == at.facts || !seen.insert({passage.to, *facts}).second) continue;
        queue.emplace_back(Situation{passage.to, *facts}, so_far).second.push_back(index);
      }
    }
    return true;
  }

  Quest& quest_;
  const std::vector<Passage>& passages_;
  const Situation& start_;
  const Flags& goals_;
  std::vector<int> risky_;  // passages
  bool can_leave_behind_ = false;
  std::map<Situation, bool> is_lost_;
  std::map<Flags, std::vector<Quest::Stage>> stages_;  // by the deeds that are shunned
};

}  // namespace

std::optional<SoftLock> find_soft_lock(Quest& quest, const Situation& start, const Flags& goals, const Flags& excused) {
  return LockSearch(quest, start, goals, excused).run();
}

}  // namespace levelproof
