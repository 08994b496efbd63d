// The move graph records where one body can stand, and how it gets from there to elsewhere.
//
// A node is a pose in which the body really stands, or a target that it can touch. A link joins two near poses that it
// walks between in both directions, and a component is a set of linked nodes. A move is directed: the body has
// travelled it, and it keeps the inputs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "agents/character/controller.h"
#include "core/disjoint_sets.h"

namespace levelproof {

struct Node {
  Vec3 feet;
  double ground = 0;
  float area = 0;  // m^2 of ground that it stands for
  int foothold = -1;
  int target = -1;  // index of the target that it is; it then has no pose
  bool faces_up = true;
  bool is_centred = false;     // it is the stance of its foothold
  bool is_precarious = false;  // it hangs over a drop or is next to a kill volume, so routes keep off it if they can

  [[nodiscard]] BodyState state() const { return standing_at(feet, ground); }
};

// A rush is a walk that must be made just so, since it passes through a hurt volume or depends on a mover.
enum class MoveKind : std::uint8_t { Walk, Drop, Jump, Teleport, Fly, Rush };

struct Move {
  int from;
  int to;
  MoveKind kind;
  std::vector<Input> inputs;  // from the state of `from`
  double length = 0;          // m
  bool is_cut = false;
  int wait = 0;    // of its first inputs, which only pass the time
  int period = 0;  // ticks, of the mover that it depends on most; 0 if it can be made at any time
};

// A node, and the move that led to it, or -1 for a link.
struct Hop {
  int node;
  int move;
};

class MoveGraph {
 public:
  int add_node(const Node& node);
  void add_link(int a, int b);
  void add_move(Move move);
  void set_foothold(int node, int foothold);
  // Takes out the link or move by which `hop` is reached from `from`.
  void cut(int from, const Hop& hop);

  [[nodiscard]] const LargeVector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }

  // A component is named by one of its nodes. New links can change which.
  [[nodiscard]] int component_of(int node) const { return components_.find(node); }
  [[nodiscard]] double area_of(int component) const { return areas_[component_of(component)]; }
  [[nodiscard]] Box bounds_of(int component) const;
  // The node of the component that is nearest to its centre of area.
  [[nodiscard]] int middle_of(int component) const;

  template <typename Visit>
  void for_each_node_of(int component, const Visit& visit) const {
    components_.for_each_member(component, visit);
  }

  // The components that moves lead to from these nodes, their own first.
  [[nodiscard]] std::vector<int> components_from(std::span<const int> nodes) const { return follow(nodes, true); }
  // The components from which moves lead to these nodes, their own first.
  [[nodiscard]] std::vector<int> components_to(std::span<const int> nodes) const { return follow(nodes, false); }

  template <typename Visit>
  void for_each_link(int node, const Visit& visit) const {
    for (int link = first_link_[node]; link >= 0; link = links_[link].next) visit(links_[link].to);
  }

 private:
  struct Link {
    int to;
    int next;
  };

  // Indices of the moves that leave a component, and of those that enter it.
  using Moves = std::array<std::vector<int>, 2>;

  void join(int a, int b);
  void list_move(int move);
  [[nodiscard]] bool is_linked_nearby(int from, int to) const;
  [[nodiscard]] std::vector<int> follow(std::span<const int> nodes, bool forwards) const;

  LargeVector<Node> nodes_;
  LargeVector<int> first_link_;
  LargeVector<Link> links_;
  std::vector<Move> moves_;
  DisjointSets components_;
  LargeVector<double> areas_;                // by component
  std::unordered_map<int, Moves> moves_at_;  // by component
};

// A set of components that can be asked about any node. It is a snapshot: make it again after links are added.
class ComponentSet {
 public:
  ComponentSet(const MoveGraph& graph, std::vector<int> components)
      : graph_(&graph), components_(std::move(components)) {
    for (int& component : components_) component = graph.component_of(component);
    std::ranges::sort(components_);
    components_.erase(std::unique(components_.begin(), components_.end()), components_.end());
  }

  [[nodiscard]] bool has(int node) const { return std::ranges::binary_search(components_, graph_->component_of(node)); }
  [[nodiscard]] const std::vector<int>& components() const { return components_; }

 private:
  const MoveGraph* graph_;
  std::vector<int> components_;
};

}  // namespace levelproof
