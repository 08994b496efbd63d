#include "app/evolve/page_api.h"

#include <fmt/core.h>

#include "core/digest.h"

namespace levelproof::evolve {
namespace {

Json json_of_figures(bool has_player) {
  Json all = Json::array();
  const auto add = [&](std::span<const FigureSpec> specs, bool is_played) {
    for (const FigureSpec& spec : specs)
      all.push_back({{"name", spec.name}, {"label", spec.label}, {"unit", spec.unit}, {"played", is_played}});
  };
  if (has_player) add(play_figure_specs(), true);
  add(plan_figure_specs(), false);
  return all;
}

// For each generation, a digest of its maps and all before them. Numbers do not name a map: an undo gives them to
// others, and so does another evolution that is served at the same port.
std::vector<std::string> digests_of(const Evolution& evolution) {
  const Setup& setup = evolution.breeder().setup();
  Digest digest;
  digest.add(json_text(Json::array({setup.seed, setup.rules})));
  std::vector<std::string> digests;
  for (const Generation& generation : evolution.history()) {
    for (const Candidate& map : generation.maps) digest.add(map.genome.text());
    digests.push_back(fmt::format("{:016x}", digest.value()));
  }
  return digests;
}

}  // namespace

const Generation& PageApi::generation_numbered(int number) const {
  if (number < 1 || number > last())
    throw InputError(fmt::format("there is no generation {}: the last is {}", number, last()));
  return evolution_.history()[number - 1];
}

Json PageApi::view_of(int number) const {
  const Generation& generation = generation_numbered(number);
  const Setup& setup = evolution_.breeder().setup();
  Json view{{"revision", evolution_.store().revision()},
            {"seed", setup.seed},
            {"size", evolution_.breeder().settings().size},
            {"generation", number},
            {"generations", last()},
            {"digests", digests_of(evolution_)},
            {"can_redo", evolution_.can_redo()},
            {"figures", json_of_figures(setup.has_player)},
            {"taste", {{"lessons", taste_.lessons()}, {"ready", taste_.is_ready()}, {"rules", taste_.rules()}}}};
  if (number < last()) view["choice"] = json_of(*generation_numbered(number + 1).choice);
  if (taste_.is_ready()) view["suggestion"] = json_of(Choice{Picker::Taste, taste_.picks(generation.maps)});
  for (const Candidate& map : generation.maps) view["maps"].push_back(json_of(map));
  return view;
}

Json PageApi::view(std::optional<int> generation) const {
  const std::scoped_lock lock(mutex_);
  return view_of(generation.value_or(last()));
}

Scene PageApi::scene_of(int generation, int map, const Json& seen) const {
  const std::scoped_lock lock(mutex_);
  refuse_unseen(seen, generation);
  if (map < 1 || map > maps_per_generation) throw InputError(fmt::format("there is no map {}", map));
  return evolution_.breeder().scene_of(generation_numbered(generation).maps[map - 1]);
}

void PageApi::refuse_unseen(const Json& seen, int generation) const {
  const auto differs = [&](const char* key, const Json& now) { return seen.contains(key) && seen[key] != now; };
  const bool exists = generation >= 1 && generation <= last();
  if (differs("revision", evolution_.store().revision()) ||
      differs("digest", exists ? Json(digests_of(evolution_)[generation - 1]) : Json()))
    throw StaleRequest("the evolution has moved on since this was shown, perhaps in another tab");
}

// A change must say what it has seen, so that one that is sent twice is made once.
void PageApi::refuse_stale(const Json& request) const {
  if (!request.contains("revision")) throw InputError("the request lacks its revision");
  refuse_unseen(request, last());
}

Json PageApi::breed(const Json& request) {
  const std::scoped_lock lock(mutex_);
  refuse_stale(request);
  evolution_.breed({Picker::Designer, picks_of(request.at("picks"))}, Offspring::Playable);
  taste_ = TasteAgent(evolution_.history());
  return view_of(last());
}

Json PageApi::let_taste_pick(const Json& request) {
  const std::scoped_lock lock(mutex_);
  refuse_stale(request);
  if (!taste_.is_ready()) throw InputError("the taste agent has found no pattern in your picks yet; pick some more");
  evolution_.breed(taste_);
  return view_of(last());
}

Json PageApi::undo(const Json& request) {
  const std::scoped_lock lock(mutex_);
  refuse_stale(request);
  const Json& to = request.at("to");
  if (!to.is_number_integer() || to < 1 || to >= last())
    throw InputError(fmt::format("there is no earlier generation {} to go back to", json_text(to, -1)));
  evolution_.keep_first(to);
  taste_ = TasteAgent(evolution_.history());
  return view_of(last());
}

Json PageApi::redo(const Json& request) {
  const std::scoped_lock lock(mutex_);
  refuse_stale(request);
  if (!evolution_.can_redo()) throw InputError("there is no undo to take back");
  evolution_.redo();
  taste_ = TasteAgent(evolution_.history());
  return view_of(last());
}

}  // namespace levelproof::evolve
