#include "level/naming/node_roles.h"

#include <fmt/format.h>

#include <set>

#include "level/naming/loose_names.h"
#include "level/naming/marker_meshes.h"
#include "level/naming/slim_volumes.h"

namespace levelproof {
namespace {

constexpr std::size_t max_names_in_note = 3;

bool is_kind(const NameMeaning& meaning, MarkerKind kind) { return meaning.marker && meaning.marker->kind == kind; }

bool is_players(const NameMeaning& meaning, MarkerKind kind) {
  return meaning.marker && meaning.marker->kind == kind && meaning.marker->body == player_body;
}

// What a node's name says, where that may yet yield to another node's.
struct Candidate {
  int node;
  LooseName name;
  NameMeaning meaning;
  bool is_guess;  // it has a mesh, or its name is only a hint
};

class RoleReader {
 public:
  RoleReader(const Scene& scene, SceneRoles& roles, const ImportOptions& options)
      : scene_(scene), tree_(roles.tree), roles_(roles), options_(options) {}

  void run(const std::vector<std::string>& stored_rooms) {
    for (int node = 0; node < count(); ++node) roles_.nodes.push_back(plain_role_of(node));
    drop_groups();
    find_candidates();
    find_awaited_names(stored_rooms);
    choose_spawns();
    choose_goals();
    pair_keys_and_doors();
    adopt_candidates();
    join_numbered_teams();
    add_switches();
    merge_parts();
    judge_slim_volumes(roles_, options_.player_size);
  }

 private:
  [[nodiscard]] int count() const { return static_cast<int>(tree_.nodes.size()); }
  [[nodiscard]] NameMeaning& meaning_at(int node) const { return roles_.nodes[node].meaning; }

  [[nodiscard]] NodeRole plain_role_of(int index) const {
    const SceneNode& node = tree_.nodes[index];
    const MeshUse use = roles_.colliders.nodes[index].use;
    const bool has_role = !node.extras.role.empty();
    // A light called "Key Light" is not a key.
    if (use == MeshUse::Ignored || use == MeshUse::Navmesh || (!has_role && node.is_light_or_camera)) return {};
    NameMeaning meaning = read_name(role_or_name_of(node), options_.bodies);
    // A collider named as a room is that room's walls, not a volume. One named as a kill volume stays one.
    const bool is_wall = roles_.colliders.only_colliders && is_collider(use) && meaning.volume != VolumeKind::Kill;
    if (is_wall && !has_given_role(node)) meaning.volume.reset();
    // An engine draws a collider's children.
    if (use == MeshUse::Collider && roles_.colliders.only_colliders) meaning.not_drawn = false;
    const std::string source = !node.rule.empty() ? node.rule : has_role ? "extras" : "name";
    std::string rule = fmt::format("{} {}", source, meaning.pattern);
    return {std::move(meaning), std::move(rule)};
  }

  // An empty that only keeps markers together, such as `Spawn_Points`, is not one itself.
  void drop_groups() {
    for (int node = 0; node < count(); ++node) {
      NameMeaning& meaning = meaning_at(node);
      if (!meaning.marker || !tree_.nodes[node].parts.empty() || has_given_role(tree_.nodes[node])) continue;
      const auto is_alike = [&](int child) { return is_kind(meaning_at(child), meaning.marker->kind); };
      const auto is_empty = [&](int child) { return tree_.bounds[child].empty() && tree_.nodes[child].parts.empty(); };
      const auto is_member = [&](int child) {
        return names_a_group(tree_.nodes[node].name) ? is_alike(child) || is_empty(child)
                                                     : is_alike(child) && is_empty(child) && !is_placed(tree_, node);
      };
      if (std::ranges::any_of(tree_.children[node], is_member)) meaning = {};
    }
  }

  [[nodiscard]] std::optional<Candidate> candidate_at(int index) const {
    const SceneNode& node = tree_.nodes[index];
    const MeshUse use = roles_.colliders.nodes[index].use;
    const NameMeaning& plain = meaning_at(index);
    const bool has_meaning = plain.marker || plain.volume || plain.hurts || plain.not_solid || !plain.category.empty();
    if (has_meaning || has_given_role(node) || node.is_light_or_camera || !node.extras.shuts.empty() ||
        use == MeshUse::Ignored || use == MeshUse::Navmesh)
      return std::nullopt;
    LooseName name = read_loose_name(node.name);
    if (name.role.empty()) return std::nullopt;
    NameMeaning meaning = read_name(name.role, options_.bodies);
    if (meaning.has_unknown_word) name.looseness = Looseness::UnknownWord;
    const bool is_guess = !tree_.bounds[index].empty() || name.looseness == Looseness::Hinted;
    return Candidate{index, std::move(name), std::move(meaning), is_guess};
  }

  // A loose name means nothing on a node that holds markers, or on a part of something that has a meaning.
  void find_candidates() {
    std::vector<std::optional<Candidate>> found;
    found.reserve(count());
    for (int node = 0; node < count(); ++node) found.push_back(candidate_at(node));
    std::vector<int> markers_below(count());  // a plain one counts twice
    for (int node = count(); node-- > 0;) {
      const bool is_loose_marker = found[node] && found[node]->meaning.marker && !found[node]->is_guess;
      if (tree_.nodes[node].parent < 0) continue;
      markers_below[tree_.nodes[node].parent] += markers_below[node] + (meaning_at(node).marker ? 2 : is_loose_marker);
    }
    std::vector<const NameMeaning*> owners(count());
    for (int node = 0; node < count(); ++node) {
      const NameMeaning* owner = tree_.nodes[node].parent < 0 ? nullptr : owners[tree_.nodes[node].parent];
      const bool is_part = found[node] && owner != nullptr && is_part_of(*found[node], *owner);
      if (is_part || markers_below[node] > 1) found[node].reset();
      const NameMeaning& meaning = found[node] ? found[node]->meaning : meaning_at(node);
      const bool is_owner = meaning.marker || meaning.volume == VolumeKind::Kill || meaning.hurts;
      owners[node] = is_owner ? &meaning : owner;
    }
    for (std::optional<Candidate>& candidate : found) {
      if (candidate) candidates_.push_back(std::move(*candidate));
    }
  }

  [[nodiscard]] static bool is_part_of(const Candidate& candidate, const NameMeaning& owner) {
    const bool is_alike = owner.marker ? is_kind(candidate.meaning, owner.marker->kind) : !candidate.meaning.marker;
    return is_alike || candidate.name.looseness >= Looseness::Vague;
  }

  // The names in doors' `needs` and triggers' `until`.
  void find_awaited_names(const std::vector<std::string>& stored_rooms) {
    for (int node = 0; node < count(); ++node) {
      const NodeExtras& extras = tree_.nodes[node].extras;
      if (!extras.shuts.empty()) awaited_.insert(extras.until.begin(), extras.until.end());
      if (is_kind(meaning_at(node), MarkerKind::Door)) awaited_.insert(extras.needs.begin(), extras.needs.end());
    }
    for (const std::string& room : stored_rooms)
      std::erase_if(awaited_, [&](const std::string& name) { return refers_to(name, room); });
  }

  [[nodiscard]] bool is_awaited(int node) const {
    return std::ranges::any_of(awaited_, [&](const std::string& name) { return refers_to(name, tree_.names[node]); });
  }

  // The least looseness among the player's markers of this kind that are no guesses.
  [[nodiscard]] Looseness closest_of(MarkerKind kind) const {
    const bool is_built_in = std::ranges::find(scene_.markers, kind, &Marker::kind) != scene_.markers.end();
    Looseness closest = is_built_in ? Looseness::Plain : Looseness::Hinted;
    for (const NodeRole& role : roles_.nodes) {
      if (is_players(role.meaning, kind))
        closest = std::min(closest, role.meaning.has_unknown_word ? Looseness::UnknownWord : Looseness::Plain);
    }
    for (const Candidate& candidate : candidates_) {
      if (is_players(candidate.meaning, kind) && !candidate.is_guess)
        closest = std::min(closest, candidate.name.looseness);
    }
    return closest;
  }

  void note_yielding(std::vector<std::string> names, std::string_view kind) {
    if (names.empty()) return;
    const std::size_t all = names.size();
    names.resize(std::min(all, max_names_in_note));
    roles_.notes.push_back(fmt::format(
        "{}{} {} no {} of the player, because the level has one with a plainer name", fmt::join(names, ", "),
        all > names.size() ? fmt::format(" and {} more", all - names.size()) : "", all == 1 ? "is" : "are", kind));
  }

  void choose_spawns() {
    const Looseness closest = closest_of(MarkerKind::Spawn);
    std::vector<std::string> yielding;
    for (int node = 0; node < count() && closest < Looseness::UnknownWord; ++node) {
      if (!meaning_at(node).has_unknown_word || is_awaited(node)) continue;
      const ModelFit fit = model_of(roles_, node, MarkerKind::Spawn).fit;
      meaning_at(node) = {.not_solid = fit == ModelFit::Prop || fit == ModelFit::Zone};
      roles_.nodes[node].rule = "model of a spawn";
      yielding.push_back(tree_.names[node]);
    }
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      if (!is_players(candidate.meaning, MarkerKind::Spawn) || !candidate.meaning.marker->team.empty()) return false;
      if (candidate.name.looseness <= closest) return false;
      if (!candidate.is_guess) yielding.push_back(tree_.names[candidate.node]);
      if (candidate.is_guess && model_of(roles_, candidate.node, MarkerKind::Spawn).fit == ModelFit::Prop)
        roles_.nodes[candidate.node].why_solidity_is_unsure = "may be the player's own model";
      return true;
    });
    note_yielding(std::move(yielding), "spawn");
  }

  // Beside a plainer goal, one `Exit` may be a second goal, but several are the sockets of modular rooms.
  void choose_goals() {
    const Looseness closest = std::max(closest_of(MarkerKind::Goal), Looseness::Respelt);
    const auto yields = [&](const Candidate& candidate) {
      return is_kind(candidate.meaning, MarkerKind::Goal) && candidate.name.looseness > closest;
    };
    const bool is_alone = std::ranges::count_if(candidates_, yields) == 1;
    std::vector<std::string> yielding;
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      if (!yields(candidate) || (is_alone && candidate.name.looseness == Looseness::Synonym)) return false;
      if (!candidate.is_guess) yielding.push_back(tree_.names[candidate.node]);
      return true;
    });
    for (Candidate& candidate : candidates_) candidate.is_guess |= yields(candidate);
    note_yielding(std::move(yielding), "goal");
  }

  [[nodiscard]] std::set<std::string> ids_of(MarkerKind kind, bool with_guesses) const {
    std::set<std::string> ids;
    for (const NodeRole& role : roles_.nodes) {
      if (is_kind(role.meaning, kind)) ids.insert(role.meaning.marker->id);
    }
    for (const Candidate& candidate : candidates_) {
      if (is_kind(candidate.meaning, kind) && (with_guesses || !candidate.is_guess))
        ids.insert(candidate.meaning.marker->id);
    }
    // A key that a door needs counts as having a door.
    for (const std::string& name : awaited_) {
      const NameMeaning needed = read_name(name, {});
      if (kind == MarkerKind::Door && is_kind(needed, MarkerKind::Key)) ids.insert(needed.marker->id);
    }
    return ids;
  }

  // A marker whose ID has no partner takes a shorter form of it that has one.
  void shorten_ids(MarkerKind kind, const std::set<std::string>& partners) {
    const auto shorten = [&](NameMeaning& meaning, int node, bool is_loose) {
      if (!is_kind(meaning, kind) || partners.contains(meaning.marker->id)) return;
      std::string& id = meaning.marker->id;
      std::vector<std::string> forms{std::string(without_final_number(id))};
      if (is_loose) forms.push_back(first_word_of(id, tree_.nodes[node].name));
      const auto paired = std::ranges::find_if(forms, [&](const std::string& form) { return partners.contains(form); });
      if (paired != forms.end()) id = *paired;
    };
    for (int node = 0; node < count(); ++node) shorten(meaning_at(node), node, false);
    for (Candidate& candidate : candidates_) shorten(candidate.meaning, candidate.node, true);
  }

  // The word of the name with which the ID begins: "dark" for `KeyDarkRed`.
  [[nodiscard]] static std::string first_word_of(const std::string& id, const std::string& name) {
    const std::vector<std::string> words = words_in_name(name);
    const auto first = std::ranges::find_if(words, [&](const std::string& word) { return id.starts_with(word); });
    return first == words.end() ? id : *first;
  }

  void pair_keys_and_doors() {
    shorten_ids(MarkerKind::Door, ids_of(MarkerKind::Key, true));
    const std::set<std::string> doors = ids_of(MarkerKind::Door, true);
    shorten_ids(MarkerKind::Key, doors);
    keys_ = ids_of(MarkerKind::Key, false);
    // A `KeyStone` opens nothing, and an empty called `DoorLeft` shuts nothing.
    std::erase_if(candidates_, [&](const Candidate& candidate) {
      const NameMeaning& meaning = candidate.meaning;
      if (is_kind(meaning, MarkerKind::Key) && doors.contains(meaning.marker->id)) return false;
      if (is_kind(meaning, MarkerKind::Door) && tree_.bounds[candidate.node].empty())
        return candidate.is_guess || !keys_.contains(meaning.marker->id);
      return is_awaited(candidate.node) || (is_kind(meaning, MarkerKind::Key) && candidate.is_guess);
    });
  }

  // Whether the verdict could rest on it, and it is likely enough. A mesh called `Coin` or `RoomA` is only a mesh.
  [[nodiscard]] static bool is_worth_a_guess(const Candidate& candidate) {
    const NameMeaning& meaning = candidate.meaning;
    if (!meaning.marker) return meaning.volume != VolumeKind::Room && meaning.volume != VolumeKind::Portal;
    if (meaning.marker->kind == MarkerKind::Item) return candidate.name.looseness == Looseness::Respelt;
    return meaning.marker->body == player_body && meaning.marker->kind != MarkerKind::Link;
  }

  void adopt_candidates() {
    for (Candidate& candidate : candidates_) {
      NodeRole& role = roles_.nodes[candidate.node];
      const std::optional<Marker>& marker = candidate.meaning.marker;
      const bool has_id = is_kind(candidate.meaning, MarkerKind::Key) || is_kind(candidate.meaning, MarkerKind::Door);
      if (has_id)
        candidate.name.role = std::string(name_of(marker->kind)) + (marker->id.empty() ? "" : '_' + marker->id);
      if (!candidate.is_guess) {
        role = {std::move(candidate.meaning), "name, read as " + candidate.name.role};
      } else if (is_worth_a_guess(candidate) && !tree_.nodes[candidate.node].extras.solid) {
        role.other_role = candidate.name.role;
      }
    }
  }

  // `spawn_team_red2` is a copy of `spawn_team_red`.
  void join_numbered_teams() {
    std::set<std::string, std::less<>> teams;
    for (const NodeRole& role : roles_.nodes) {
      if (role.meaning.marker && !role.meaning.marker->team.empty()) teams.insert(role.meaning.marker->team);
    }
    for (NodeRole& role : roles_.nodes) {
      std::optional<Marker>& marker = role.meaning.marker;
      if (marker && teams.contains(without_final_number(marker->team)))
        marker->team.resize(without_final_number(marker->team).size());
    }
  }

  void add_switches() {
    for (int node = 0; node < count() && !awaited_.empty(); ++node) {
      NameMeaning& meaning = meaning_at(node);
      if (meaning.marker || meaning.volume == VolumeKind::Room || !is_awaited(node)) continue;
      meaning.marker = {.kind = MarkerKind::Switch};
      meaning.volume.reset();
      meaning.hurts = false;
      roles_.nodes[node].rule = "named by a door or trigger";
    }
  }

  // The parts of a door or an item are often named after it. A door with its own lock or key is not a part.
  void merge_parts() {
    std::vector<int> doors(count(), -1);
    std::vector<int> props(count(), -1);
    for (int node = 0; node < count(); ++node) {
      const int parent = tree_.nodes[node].parent;
      if (parent >= 0) std::tie(doors[node], props[node]) = std::pair(doors[parent], props[parent]);
      std::optional<Marker>& marker = meaning_at(node).marker;
      if (!marker) continue;
      const bool is_door = marker->kind == MarkerKind::Door;
      const int owner = is_door ? doors[node] : props[node];
      const NodeExtras& extras = tree_.nodes[node].extras;
      const bool has_lock = is_door && (extras.locked || !extras.needs.empty() || keys_.contains(marker->id));
      if (owner >= 0 && is_kind(meaning_at(owner), marker->kind) && !tree_.bounds[node].empty() &&
          (!has_lock || marker->id == meaning_at(owner).marker->id)) {
        marker.reset();
      } else if (is_door || is_prop_sized(tree_.bounds[node])) {
        (is_door ? doors : props)[node] = node;
      }
    }
  }

  const Scene& scene_;
  const NodeTree& tree_;
  SceneRoles& roles_;
  const ImportOptions& options_;
  std::vector<Candidate> candidates_;
  std::set<std::string> awaited_;
  std::set<std::string> keys_;  // IDs
};

}  // namespace

bool SceneRoles::stands_alone(int node) const {
  const NameMeaning& meaning = nodes[node].meaning;
  const MeshUse use = colliders.nodes[node].use;
  return meaning.marker || meaning.volume || meaning.hurts || !tree.nodes[node].extras.shuts.empty() ||
         use == MeshUse::Ignored || use == MeshUse::Navmesh;
}

SceneRoles read_roles(const Scene& scene, const NodeTree& tree, const ColliderPlan& colliders,
                      const ImportOptions& options, const std::vector<std::string>& stored_rooms) {
  SceneRoles roles{tree, colliders};
  RoleReader(scene, roles, options).run(stored_rooms);
  return roles;
}

}  // namespace levelproof
