#include "agents/progression/search.h"

#include <cassert>
#include <set>
#include <utility>

namespace levelproof {

ProgressionSearch::ProgressionSearch(const Locks& locks, std::vector<Passage> passages, Flags sinks)
    : locks_(locks),
      passages_(std::move(passages)),
      sinks_(std::move(sinks)),
      leaving_(sinks_.size()),
      entering_(sinks_.size()) {
  for (int i = 0; i < std::ssize(passages_); ++i) {
    leaving_[passages_[i].from].push_back(i);
    entering_[passages_[i].to].push_back(i);
    if (passages_[i].is_proven && !is_sink(passages_[i].to)) in_play_.push_back(i);
  }
}

void ProgressionSearch::count_steps(std::int64_t steps) {
  steps_ += steps;
  if (steps_ > max_steps) throw SearchTooLarge{};
}

std::optional<ProgressState> ProgressionSearch::after(const Passage& passage, ProgressState progress) const {
  if (std::ranges::any_of(passage.needs, [&](int action) { return progress.done[action] == 0; })) return std::nullopt;
  for (const int barrier : passage.barriers) {
    if (const int trip = locks_.trip_of(barrier); trip >= 0) {
      progress.done[trip] = 1;
    } else if (!locks_.is_open(barrier, progress)) {
      return std::nullopt;
    }
  }
  if (passage.action < 0) return progress;
  if (!locks_.can_do(passage.action, progress)) return std::nullopt;
  locks_.spend_for(passage.action, progress);
  progress.done[passage.action] = 1;
  return progress;
}

bool ProgressionSearch::trips(const Passage& passage, const ProgressState& progress) const {
  return std::ranges::any_of(passage.barriers,
                             [&](int b) { return locks_.trip_of(b) >= 0 && progress.done[locks_.trip_of(b)] == 0; });
}

bool ProgressionSearch::is_move(const Passage& passage, const ProgressState& progress) const {
  const auto is_done = [&](int action) { return progress.done[action] != 0; };
  const auto is_clear = [&](int b) {
    return locks_.trip_of(b) >= 0 ? is_done(locks_.trip_of(b)) : locks_.is_open(b, progress);
  };
  return passage.action < 0 && passage.is_proven && std::ranges::all_of(passage.needs, is_done) &&
         std::ranges::all_of(passage.barriers, is_clear);
}

Flags ProgressionSearch::spread(int area, const Flags& is_usable, bool forwards) const {
  assert(is_usable.size() == passages_.size());
  Flags is_seen(sinks_.size());
  is_seen[area] = 1;
  for (std::vector<int> pending{area}; !pending.empty();) {
    const int at = pending.back();
    pending.pop_back();
    for (const int index : (forwards ? leaving_ : entering_)[at]) {
      const int next = forwards ? passages_[index].to : passages_[index].from;
      if (is_usable[index] != 0 && std::exchange(is_seen[next], 1) == 0) pending.push_back(next);
    }
  }
  return is_seen;
}

Flags ProgressionSearch::areas_from(const Situation& situation) const {
  Flags is_usable;
  for (const Passage& passage : passages_) is_usable.push_back(is_move(passage, situation.progress) ? 1 : 0);
  return spread(situation.area, is_usable, true);
}

std::optional<std::vector<int>> ProgressionSearch::moves_to(const Situation& from, int area) const {
  std::vector<int> came_by(sinks_.size(), -1);
  std::vector<int> queue{from.area};
  for (std::size_t next = 0; next < queue.size() && area != from.area && came_by[area] < 0; ++next) {
    for (const int index : leaving_[queue[next]]) {
      const int to = passages_[index].to;
      if (to == from.area || came_by[to] >= 0 || !is_move(passages_[index], from.progress)) continue;
      came_by[to] = index;
      queue.push_back(to);
    }
  }
  if (area != from.area && came_by[area] < 0) return std::nullopt;
  std::vector<int> moves;
  for (int at = area; at != from.area; at = passages_[moves.back()].from) moves.push_back(came_by[at]);
  std::ranges::reverse(moves);
  return moves;
}

std::optional<Situation> ProgressionSearch::play(Situation situation, const Plan& plan) const {
  for (const int index : plan) {
    const Passage& passage = passages_[index];
    std::optional<ProgressState> progress = after(passage, situation.progress);
    if (!progress || !moves_to(situation, passage.from)) return std::nullopt;
    situation = {passage.to, std::move(*progress)};
  }
  return situation;
}

std::pair<ProgressState, Flags> ProgressionSearch::upper_bound(const Situation& from) const {
  ProgressState progress = from.progress;
  Flags areas(sinks_.size());
  areas[from.area] = 1;
  const auto is_clear = [&](int barrier) { return locks_.trip_of(barrier) >= 0 || locks_.is_open(barrier, progress); };
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const Passage& passage : passages_) {
      const bool does = passage.action >= 0 && locks_.can_do(passage.action, progress);
      const bool moves = areas[passage.to] == 0 && (passage.action < 0 || progress.done[passage.action] != 0);
      if (areas[passage.from] == 0 || !passage.is_proven || !(does || moves) ||
          std::ranges::any_of(passage.needs, [&](int action) { return progress.done[action] == 0; }) ||
          !std::ranges::all_of(passage.barriers, is_clear))
        continue;
      if (does) progress.done[passage.action] = 1;
      areas[passage.to] = 1;
      has_grown = true;
    }
  }
  return {progress, areas};
}

ProgressionSearch::Stage ProgressionSearch::settled(Situation situation, Plan plan, const Flags& excluded) {
  assert(excluded.size() == situation.progress.done.size());
  Flags region;
  Flags is_usable(passages_.size());
  for (std::size_t before = plan.size() + 1; before != plan.size();) {
    before = plan.size();
    count_steps(std::ssize(passages_) + std::ssize(situation.progress.done));
    for (const int index : in_play_) is_usable[index] = is_move(passages_[index], situation.progress) ? 1 : 0;
    region = spread(situation.area, is_usable, true);
    const Flags way_back = spread(situation.area, is_usable, false);
    for (std::size_t area = 0; area < region.size(); ++area) region[area] &= way_back[area];
    for (const int index : in_play_) {
      const Passage& passage = passages_[index];
      if (passage.action < 0 || region[passage.from] == 0 || region[passage.to] == 0 || excluded[passage.action] != 0 ||
          !locks_.can_do(passage.action, situation.progress) ||
          !locks_.is_harmless(passage.action, situation.progress) || trips(passage, situation.progress))
        continue;
      if (std::optional<ProgressState> progress = after(passage, situation.progress)) {
        situation.progress = std::move(*progress);
        plan.push_back(index);
      }
    }
  }
  situation.area = static_cast<int>(std::ranges::find(region, 1) - region.begin());
  return {std::move(situation), std::move(region), std::move(plan)};
}

std::vector<ProgressionSearch::Stage> ProgressionSearch::stages_after(const Stage& stage, const Flags& excluded) {
  std::vector<Stage> next;
  for (const int index : in_play_) {
    const Passage& passage = passages_[index];
    if (stage.region[passage.from] == 0 || (passage.action >= 0 && excluded[passage.action] != 0)) continue;
    std::optional<ProgressState> progress = after(passage, stage.situation.progress);
    if (!progress) continue;
    const bool changes = *progress != stage.situation.progress;
    if (!changes && stage.region[passage.to] != 0) continue;
    Plan plan = stage.plan;
    if (changes) plan.push_back(index);
    next.push_back(settled({passage.to, std::move(*progress)}, std::move(plan), excluded));
  }
  return next;
}

bool ProgressionSearch::is_promising(const Stage& stage, const Flags& wanted, const Flags& is_found) {
  count_steps(4 * std::ssize(passages_));
  const Flags hoped = upper_bound(stage.situation).second;
  for (std::size_t area = 0; area < hoped.size(); ++area) {
    if (hoped[area] != 0 && wanted[area] != 0 && is_found[area] == 0) return true;
  }
  return false;
}

// Goes depth first, and first to the stages that get to an area for the first time. `visit(stage, area)` is called once
// for each wanted area, and returns whether to go on.
template <typename Visit>
void ProgressionSearch::search(const Situation& start, const Flags& wanted, const Visit& visit) {
  assert(wanted.size() == sinks_.size());
  const Flags none(start.progress.done.size());
  Flags is_found(sinks_.size());
  std::set<Situation> seen;
  std::array<std::vector<Stage>, 2> pending;  // those that found nothing new, and the rest
  for (std::vector<Stage> fresh{settled(start, {}, none)};;) {
    for (Stage& stage : fresh) {
      if (!seen.insert(stage.situation).second) continue;
      const Flags areas = areas_from(stage.situation);
      bool is_novel = false;
      for (int area = 0; area < area_count(); ++area) {
        if (areas[area] == 0 || std::exchange(is_found[area], 1) != 0) continue;
        is_novel = true;
        if (wanted[area] != 0 && !visit(stage, area)) return;
      }
      pending[is_novel ? 1 : 0].push_back(std::move(stage));
    }
    std::vector<Stage>& source = pending[pending[1].empty() ? 0 : 1];
    if (source.empty()) return;
    fresh = is_promising(source.back(), wanted, is_found) ? stages_after(source.back(), none) : std::vector<Stage>{};
    source.pop_back();
  }
}

void ProgressionSearch::find_plans(const Situation& start, const Flags& wanted,
                                   std::vector<std::optional<Plan>>& plans) {
  plans.resize(sinks_.size());
  search(start, wanted, [&](const Stage& stage, int area) {
    plans[area] = stage.plan;
    return true;
  });
}

bool ProgressionSearch::can_win(const Situation& from, const Flags& goals) {
  bool wins = false;
  search(from, goals, [&](const Stage&, int) { return !(wins = true); });
  return wins;
}

std::vector<ProgressionSearch::Stage> ProgressionSearch::stages_from(const Situation& start, const Flags& excluded,
                                                                     std::size_t most) {
  std::vector<Stage> stages{settled(start, {}, excluded)};
  std::set<Situation> seen{stages.front().situation};
  for (std::size_t next = 0; next < stages.size() && stages.size() <= most; ++next) {
    for (Stage& stage : stages_after(stages[next], excluded)) {
      if (seen.insert(stage.situation).second) stages.push_back(std::move(stage));
    }
  }
  return stages;
}

// Kosaraju's two passes.
std::vector<int> strong_components_of(int vertex_count, const std::vector<std::pair<int, int>>& edges) {
  std::vector<std::vector<int>> leaving(vertex_count);
  std::vector<std::vector<int>> entering(vertex_count);
  for (const auto& [from, to] : edges) {
    leaving[from].push_back(to);
    entering[to].push_back(from);
  }
  // Appends the vertices that are first seen from `root`, each after all that it leads to. It uses up the edges.
  const auto finish = [](int root, std::vector<std::vector<int>>& next, Flags& is_seen, std::vector<int>& order) {
    if (std::exchange(is_seen[root], 1) != 0) return;
    for (std::vector<int> path{root}; !path.empty();) {
      std::vector<int>& ahead = next[path.back()];
      if (ahead.empty()) {
        order.push_back(path.back());
        path.pop_back();
        continue;
      }
      if (std::exchange(is_seen[ahead.back()], 1) == 0) path.push_back(ahead.back());
      ahead.pop_back();
    }
  };
  std::vector<int> order;
  Flags is_seen(vertex_count);
  for (int root = 0; root < vertex_count; ++root) finish(root, leaving, is_seen, order);
  std::ranges::fill(is_seen, 0);
  std::vector<int> components(vertex_count);
  int count = 0;
  std::ranges::reverse(order);
  for (const int root : order) {
    std::vector<int> members;
    finish(root, entering, is_seen, members);
    for (const int member : members) components[member] = count;
    count += members.empty() ? 0 : 1;
  }
  return components;
}

}  // namespace levelproof
