#include "formats/quake/bsp_wiring.h"

#include <set>

#include "core/input_limits.h"
#include "core/text.h"

namespace levelproof {
namespace {

constexpr unsigned red_only = 1;
constexpr unsigned blue_only = 2;
constexpr unsigned picks_one_target = 4;
constexpr unsigned timer_starts_on = 1;
// Many triggers can share one long chain.
constexpr ImportLimit firing_limit{500'000, "steps from triggers to their targets"};

template <typename Key, typename Value>
const Value& found_or_empty(const std::map<Key, Value>& map, const Key& key) {
  static const Value empty;
  const auto found = map.find(key);
  return found == map.end() ? empty : found->second;
}

bool moves_when_fired(const std::string& kind) {
  return kind == "func_door" || kind == "func_plat" || kind == "func_button";
}

bool fires_when_fired(const std::string& kind) {
  return kind == "target_relay" || kind == "target_delay" || kind == "trigger_multiple" || kind == "func_timer" ||
         moves_when_fired(kind);
}

// Narrows the firing to the team that a trigger or relay asks for. Returns false if that leaves nobody.
bool narrow_to_team(BspFiring& firing, bool has_teams) {
  for (const auto& [flag, team] : {std::pair(red_only, "red"), std::pair(blue_only, "blue")}) {
    if (!firing.fired->has_flag(flag)) continue;
    if (!has_teams || (!firing.team.empty() && firing.team != team)) return false;
    firing.team = team;
  }
  return true;
}

double delay_of(const BspEntity& entity) {
  const double delay = entity.number(entity.has("delay") ? "delay" : "wait");
  return delay == 0 ? 1 : std::max(0.0, delay);
}

}  // namespace

// The game moves a `targetname` to the leader, so only a team's last one counts.
BspWiring::BspWiring(const BspGame& game) : has_teams_(game.has_teams()) {
  for (const BspEntity* entity : game.entities) {
    if (entity->has("team")) by_team_[entity->text("team")].push_back(entity);
    if (entity->has("targetname")) target_names_[leader_of(*entity).index] = lower_case(entity->text("targetname"));
  }
  for (const BspEntity* entity : game.entities) {
    if (target_names_.contains(entity->index)) by_target_name_[target_names_[entity->index]].push_back(entity);
  }
  for (const BspEntity* entity : game.entities) {
    if (is_source(*entity)) follow(*entity);
  }
}

const std::vector<const BspEntity*>& BspWiring::targets_of(const BspEntity& entity) const {
  static const Entities none;
  return entity.has("target") ? found_or_empty(by_target_name_, lower_case(entity.text("target"))) : none;
}

const BspWiring::Entities& BspWiring::team_with(const BspEntity& entity) const {
  static const Entities none;
  return entity.has("team") ? by_team_.at(entity.text("team")) : none;
}

const BspEntity& BspWiring::leader_of(const BspEntity& entity) const {
  return entity.has("team") ? *team_with(entity).front() : entity;
}

bool BspWiring::is_named(const BspEntity& entity) const { return target_names_.contains(leader_of(entity).index); }

const std::vector<BspFiring>& BspWiring::effects_of(const BspEntity& source) const {
  return found_or_empty(effects_, source.index);
}

const std::vector<BspFiring>& BspWiring::causes_of(const BspEntity& fired) const {
  return found_or_empty(causes_, fired.index);
}

bool BspWiring::is_source(const BspEntity& entity) const {
  const std::string kind = entity.kind();
  if (kind == "func_door")
    return entity.is_set("health") || (&leader_of(entity) == &entity && !entity.has("targetname"));
  if (kind == "func_plat") return !entity.has("targetname");
  return kind == "func_button" || kind == "trigger_multiple" || is_automatic(entity) || is_item(entity) ||
         is_spawn(entity);
}

// What the fired entity fires in its turn.
std::vector<BspFiring> BspWiring::passed_on(BspFiring firing) const {
  const BspEntity& entity = *firing.fired;
  const std::string kind = entity.kind();
  std::vector<BspFiring> next;
  const auto fire = [&](const BspEntity* target) { next.emplace_back(firing).fired = target; };
  if (kind == "target_give") {
    firing.is_given = true;
    for (const BspEntity* target : targets_of(entity)) {
      if (is_item(*target)) fire(target);
    }
  }
  if (&entity != firing.source && !fires_when_fired(kind)) return next;
  const bool is_gate = kind == "target_relay" || kind == "trigger_multiple";
  if (is_gate && !is_automatic(*firing.source) && !narrow_to_team(firing, has_teams_)) return next;
  if (kind == "target_delay") firing.delay += delay_of(entity);
  firing.is_by_chance |= kind == "target_relay" && entity.has_flag(picks_one_target) && targets_of(entity).size() > 1;
  std::ranges::for_each(targets_of(entity), fire);
  if (!moves_when_fired(kind)) return next;
  if (&leader_of(entity) == &entity) {
    std::ranges::for_each(team_with(entity), fire);
  } else {
    fire(&leader_of(entity));
  }
  return next;
}

void BspWiring::follow(const BspEntity& source) {
  std::multimap<std::pair<bool, double>, BspFiring> waiting{{{}, {&source, &source, team_of(source)}}};
  // A flag is taken by one team and brought to by the other.
  if (is_flag(source)) waiting.begin()->second.team.clear();
  std::set<std::pair<int, std::string>> seen;
  while (!waiting.empty()) {
    const BspFiring firing = waiting.extract(waiting.begin()).mapped();
    if (!seen.emplace(firing.fired->index, firing.team).second) continue;
    if (firing.fired != &source || moves_when_fired(source.kind())) {
      tells_teams_apart_ |= !firing.team.empty() && !is_spawn(source);
      effects_[source.index].push_back(firing);
      causes_[firing.fired->index].push_back(firing);
    }
    for (const BspFiring& next : passed_on(firing)) {
      require_within(firing_limit, ++steps_);
      waiting.emplace(std::pair(next.is_by_chance, next.delay), next);
    }
  }
}

bool is_automatic(const BspEntity& source) {
  const std::string kind = source.kind();
  return kind == "trigger_always" || kind == "path_corner" ||
         (kind == "func_timer" && source.has_flag(timer_starts_on));
}

}  // namespace levelproof
