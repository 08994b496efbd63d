#include "scenarios/progression/playthrough.h"

namespace levelproof {

std::optional<int> Playthrough::walk(const Position& from, int node, std::vector<Box> shunned) {
  const WorldState doors = workspace_.locks().state_of(from.situation.facts);
  std::ranges::copy(progression_.atlas().barriers().tops_of_open(doors), std::back_inserter(shunned));
  return runs_.walk(from.run, node, doors, shunned);
}

std::optional<Playthrough::Position> Playthrough::cross(Position from, int index, const std::vector<Box>& shunned) {
  const Locks& locks = workspace_.locks();
  const Quest& quest = progression_.chart().quest;
  const Crossing& crossing = progression_.chart().crossings[index];
  const Passage& passage = crossing.passage;
  const Facts before = from.situation.facts;
  std::optional<int> run = walk(from, crossing.route.legs.empty() ? passage.to : passage.from, shunned);
  if (run && !crossing.route.legs.empty()) {
    const std::tuple key{*run, passage.from, passage.to, passage.deed};
    if (!crossed_.contains(key)) {
      const Ground& ground = progression_.atlas().survey().ground();
      Setting setting{locks.state_of(before), locks.body_with(ground.body(), crossing.abilities)};
      for (const int barrier : passage.barriers) setting.doors.armed_triggers[barrier] = false;
      const int start = *run;
      run = runs_.play(start, crossing.route, passage.to, setting);
      const auto does_it = [&](const BodyState& state) {
        const Node& node = ground.graph().nodes()[progression_.atlas().node_of_deed(passage.deed)];
        return touches(ground.target(node.target), runs_.walker_of(*run), state);
      };
      if (!run || (passage.deed >= 0 && std::ranges::none_of(runs_.states_of(*run, start), does_it)))
        return std::nullopt;
      crossed_[key] = *run;
    }
    run = crossed_.at(key);
  }
  if (!run) return std::nullopt;
  from.run = *run;
  from.situation = {quest.passages()[index].to, *quest.after(quest.passages()[index], before)};
  add_steps(passage, before, from);
  return from;
}

void Playthrough::add_steps(const Passage& passage, Facts before, Position& position) {
  constexpr std::array<std::string_view, 5> verbs{"take", "open", "press", "defeat", "trip"};
  if (before == position.situation.facts) return;
  if (!step_of_run_.contains(position.run)) {
    std::vector<int> in_order;
    for (const int barrier : passage.barriers) in_order.push_back(workspace_.locks().trip_of(barrier));
    in_order.push_back(passage.deed);
    for (const int index : in_order) {
      if (index < 0 || std::exchange(before.done[index], 1) != 0) continue;
      const Deed& deed = workspace_.locks().deeds()[index];
      const Marker& marker = workspace_.level().markers[deed.marker];
      steps_.push_back({std::string(verbs.at(static_cast<std::size_t>(deed.kind))), marker.name, marker.position,
                        position.step, runs_.trail_of(position.run, position.step_run)});
      position.step = step_of_run_[position.run] = static_cast<int>(steps_.size()) - 1;
      position.step_run = position.run;
    }
  }
  position.step = step_of_run_.at(position.run);
  position.step_run = position.run;
}

std::optional<Playthrough::Position> Playthrough::go_to(Position from, int node, const std::vector<Box>& shunned) {
  const AreaMap& chart = progression_.chart();
  const int area = progression_.area_of(node);
  const std::optional<std::vector<int>> moves = area < 0 ? std::nullopt : chart.quest.moves_to(from.situation, area);
  if (!moves) return std::nullopt;
  for (const int index : *moves) {
    // The move graph finds its own way over its own moves.
    if (chart.crossings[index].route.legs.empty()) continue;
    const std::optional<Position> next = cross(from, index, shunned);
    if (!next) return std::nullopt;
    from = *next;
  }
  const std::optional<int> run = walk(from, node, shunned);
  if (!run) return std::nullopt;
  from.run = *run;
  from.situation.area = area;
  return from;
}

std::optional<Playthrough::Position> Playthrough::play(int start, const Plan& plan, const std::vector<Box>& shunned) {
  std::optional<Position> position = Position{runs_.begin(start), progression_.start_at(start)};
  for (auto index = plan.begin(); index != plan.end() && position; ++index) {
    position = go_to(*position, progression_.chart().crossings[*index].passage.from, shunned);
    if (position) position = cross(*position, *index, shunned);
  }
  return position;
}

std::vector<int> Playthrough::steps_to(int step) const {
  std::vector<int> chain;
  for (; step >= 0; step = steps_[step].after) chain.push_back(step);
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace levelproof
