#include "agents/bots/distance_field.h"

#include <functional>
#include <queue>

namespace levelproof {

class ArenaField::March {
 public:
  March(const Arena& arena, std::vector<Visit>& visits) : arena_(arena), visits_(visits), is_done_(visits.size()) {}

  void offer(int spot, const Visit& visit) {
    if (is_done_[spot] || visit.cost >= visits_[spot].cost) return;
    visits_[spot] = visit;
    open_.emplace(visit.cost, spot);
  }

  void run(Sense sense) {
    while (!open_.empty()) {
      const int spot = open_.top().second;
      open_.pop();
      if (is_done_[spot]) continue;
      is_done_[spot] = true;
      for (int place = 0; place < Arena::ring_size; ++place) spread(spot, place);
      const bool is_from = sense == Sense::From;
      for (const Bypass& bypass : is_from ? arena_.bypasses_from(spot) : arena_.bypasses_to(spot))
        offer(is_from ? bypass.to : bypass.from, {visits_[spot].cost + bypass.cost, spot, bypass.leap});
    }
  }

 private:
  // The best way to `to` from the lane between two of its neighbours, along which the cost is taken to be linear.
  [[nodiscard]] Visit across(int to, int next, int slant) const {
    const Vec3 lane = arena_.feet(slant) - arena_.feet(next);
    const Vec3 offset = arena_.feet(to) - arena_.feet(next);
    const double size = length(lane);
    const double slope = (visits_[slant].cost - visits_[next].cost) / size;
    if (!(std::abs(slope) < 1)) return {};
    const double along = dot(offset, lane) / size;
    const double aside = std::sqrt(std::max(0.0, length_squared(offset) - square(along)));
    const double run = aside / std::sqrt(1 - square(slope));
    const double at = along - slope * run;
    const auto share = static_cast<float>(at / size);
    if (share <= 0 || share >= 1) return {};
    return {static_cast<float>(visits_[next].cost + slope * at + run), next, slant, share};
  }

  void spread(int spot, int place) {
    constexpr int turn = Arena::ring_size;
    const int to = arena_.ring(spot)[place];
    if (to < 0 || is_done_[to]) return;
    Visit best{visits_[spot].cost + static_cast<float>(distance(arena_.feet(spot), arena_.feet(to))), spot};
    const bool is_on_axis = place % 2 == 0;
    for (const int side : {1, turn - 1}) {
      const int other = arena_.ring(to)[(place + turn / 2 + side) % turn];
      if (other < 0 || !is_done_[other] || std::ranges::find(arena_.ring(spot), other) == arena_.ring(spot).end())
        continue;
      const Visit visit = is_on_axis ? across(to, spot, other) : across(to, other, spot);
      if (visit.cost < best.cost) best = visit;
    }
    offer(to, best);
  }

  const Arena& arena_;
  std::vector<Visit>& visits_;
  std::vector<bool> is_done_;
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> open_;
};

ArenaField::ArenaField(const Arena& arena, Sense sense, const std::vector<Source>& sources)
    : sense_(sense), visits_(arena.size()) {
  March march(arena, visits_);
  for (const Source& source : sources) march.offer(source.spot, {static_cast<float>(source.cost)});
  march.run(sense);
}

// It takes the diagonal as often as the shares add up to one, which keeps it on a straight line.
Itinerary ArenaField::way_of(int spot) const {
  Itinerary way{{spot}};
  float owed = 0.5;
  for (const Visit* visit = &visits_[spot]; visit->next >= 0; visit = &visits_[way.back().spot]) {
    owed += visit->share;
    const bool slants = owed >= 1;
    if (slants) owed -= 1;
    const int leap = visit->share == 0 ? visit->slant : -1;
    if (sense_ == Sense::From) way.back().leap = leap;
    way.push_back({slants ? visit->slant : visit->next, sense_ == Sense::Towards ? leap : -1});
  }
  if (sense_ == Sense::From) std::ranges::reverse(way);
  return way;
}

}  // namespace levelproof
