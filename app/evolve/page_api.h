// Answers the requests of the `evolve` page in JSON. Any thread may call it. Generations and maps are numbered from 1.
#pragma once

#include <mutex>

#include "app/evolve/agents/taste_agent.h"
#include "app/evolve/evolution.h"

namespace levelproof::evolve {

// The request was made for a state that has changed since, as from a second tab.
class StaleRequest : public InputError {
 public:
  using InputError::InputError;
};

// Every function throws InputError.
class PageApi {
 public:
  explicit PageApi(Evolution evolution) : evolution_(std::move(evolution)), taste_(evolution_.history()) {}

  // The state that the page shows for one generation, by default the last.
  [[nodiscard]] Json view(std::optional<int> generation) const;
  // `seen` may have the `revision` or the generation's `digest` of the view that the request is from.
  [[nodiscard]] Scene scene_of(int generation, int map, const Json& seen) const;

  // Each of these returns the view of the last generation.
  Json breed(const Json& request);
  Json let_taste_pick(const Json& request);
  Json undo(const Json& request);
  Json redo(const Json& request);

 private:
  [[nodiscard]] const Generation& generation_numbered(int number) const;
  [[nodiscard]] Json view_of(int number) const;
  [[nodiscard]] int last() const { return static_cast<int>(evolution_.history().size()); }
  void refuse_stale(const Json& request) const;
  void refuse_unseen(const Json& seen, int generation) const;

  mutable std::mutex mutex_;
  Evolution evolution_;
  TasteAgent taste_;
};

}  // namespace levelproof::evolve
