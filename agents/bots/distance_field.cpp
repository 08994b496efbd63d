#include "agents/bots/distance_field.h"

#include <cassert>

#include "core/shortest_paths.h"

namespace levelproof {

class DistanceField::March {
 public:
  March(const TacticalMap& map, std::vector<Visit>& visits) : map_(map), visits_(visits) {}

  void offer(int node, const Visit& visit) {
    if (!paths_.would_improve(node, visit.cost)) return;
    visits_[node] = visit;
    paths_.offer(node, visit.cost, visit.next);
  }

  void run(Sense sense) {
    for (int node = paths_.settle_next(); node >= 0; node = paths_.settle_next()) {
      for (int place = 0; place < TacticalMap::ring_size; ++place) spread(node, place);
      const bool is_from = sense == Sense::From;
      for (const ExtraEdge& extra_edge : is_from ? map_.extra_edges_from(node) : map_.extra_edges_to(node))
        offer(is_from ? extra_edge.to : extra_edge.from, {visits_[node].cost + extra_edge.cost, node, extra_edge.link});
    }
  }

 private:
  // The best path to `to` from the edge between two of its neighbours, along which the cost is taken to be linear.
  [[nodiscard]] Visit across(int to, int next, int slant) const {
    const Vec3 edge = map_.feet(slant) - map_.feet(next);
    const Vec3 offset = map_.feet(to) - map_.feet(next);
    const double size = length(edge);
    const double slope = (visits_[slant].cost - visits_[next].cost) / size;
    if (!(std::abs(slope) < 1)) return {};
    const double along = dot(offset, edge) / size;
    const double aside = std::sqrt(std::max(0.0, length_squared(offset) - square(along)));
    const double run = aside / std::sqrt(1 - square(slope));
    const double at = along - slope * run;
    const auto share = static_cast<float>(at / size);
    if (share <= 0 || share >= 1) return {};
    return {static_cast<float>(visits_[next].cost + slope * at + run), next, slant, share};
  }

  void spread(int node, int place) {
    constexpr int turn = TacticalMap::ring_size;
    const int to = map_.ring(node)[place];
    if (to < 0 || paths_.is_settled(to)) return;
    Visit best{visits_[node].cost + static_cast<float>(distance(map_.feet(node), map_.feet(to))), node};
    const bool is_on_axis = place % 2 == 0;
    for (const int side : {1, turn - 1}) {
      const int other = map_.ring(to)[(place + turn / 2 + side) % turn];
      if (other < 0 || !paths_.is_settled(other) || std::ranges::find(map_.ring(node), other) == map_.ring(node).end())
        continue;
      const Visit visit = is_on_axis ? across(to, node, other) : across(to, other, node);
      if (visit.cost < best.cost) best = visit;
    }
    offer(to, best);
  }

  const TacticalMap& map_;
  std::vector<Visit>& visits_;
  ShortestPaths<float> paths_;
};

DistanceField::DistanceField(const TacticalMap& map, Sense sense, const std::vector<Source>& sources)
    : sense_(sense), visits_(map.size()) {
  March march(map, visits_);
  for (const Source& source : sources) march.offer(source.node, {static_cast<float>(source.cost)});
  march.run(sense);
}

// It takes the diagonal as often as the shares add up to one, which keeps it on a straight line.
NavPath DistanceField::path_of(int node) const {
  assert(reaches(node));
  NavPath path{{node}};
  float owed = 0.5;
  for (const Visit* visit = &visits_[node]; visit->next >= 0; visit = &visits_[path.back().node]) {
    owed += visit->share;
    const bool slants = owed >= 1;
    if (slants) owed -= 1;
    const int link = visit->share == 0 ? visit->slant : -1;
    if (sense_ == Sense::From) path.back().link = link;
    path.push_back({slants ? visit->slant : visit->next, sense_ == Sense::Towards ? link : -1});
  }
  if (sense_ == Sense::From) std::ranges::reverse(path);
  return path;
}

}  // namespace levelproof
