#include "formats/tiles/editors/object_extras.h"

#include <fmt/format.h>

#include "core/text.h"

namespace levelproof {
namespace {

// A track may begin this far outside what moves along it.
constexpr double track_leeway_cells = 0.5;

constexpr std::array<std::pair<const char*, std::vector<std::string> NodeExtras::*>, 3> name_lists{
    {{"after", &NodeExtras::after}, {"shuts", &NodeExtras::shuts}, {"until", &NodeExtras::until}}};

std::span<const std::string> ids_in(const GridObject& object, const std::string& key) {
  const auto found = object.labels.references.find(key);
  return found == object.labels.references.end() ? std::span<const std::string>() : found->second;
}

}  // namespace

std::string name_of(const GridObject& object) {
  return object.labels.name.empty() ? object.labels.kind : object.labels.name;
}

std::string placed_name_of(const GridObject& object) {
  const CellRect cell = cells_under({object.position, object.position});
  return fmt::format("{}@{},{}", name_of(object), cell.column, cell.row);
}

ObjectExtras::ObjectExtras(const std::vector<GridObject>& objects, GridPainter& painter) : painter_(painter) {
  for (const GridObject& object : objects) {
    if (!object.id.empty()) by_id_.emplace(object.id, &object);
    ++name_counts_[name_of(object)];
  }
  for (const GridObject& object : objects) {
    for (const auto& list : name_lists) {
      for (const std::string& id : ids_in(object, list.first)) {
        const GridObject* other = object_with(id);
        if (other == nullptr) continue;
        const std::string name = name_of(*other);
        names_[other] = !name.empty() && name_counts_.at(name) == 1 ? name : placed_name_of(*other);
      }
    }
    for (const std::string& id : ids_in(object, "path")) {
      if (const GridObject* track = object_with(id); track != nullptr && track->outlines.empty()) tracks_.insert(track);
    }
  }
}

const GridObject* ObjectExtras::object_with(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

std::string ObjectExtras::node_name_of(const GridObject& object) const {
  const auto found = names_.find(&object);
  return found == names_.end() ? name_of(object) : found->second;
}

std::vector<Vec3> ObjectExtras::offsets_along(const GridObject& mover, const GridObject* track) const {
  Box bounds{mover.position, mover.position};
  for (const auto* shapes : {&mover.outlines, &mover.lines}) {
    for (const std::vector<Vec3>& points : *shapes) bounds.add(bounds_of(Shape{points}));
  }
  bounds = bounds.grown(track_leeway_cells);
  std::vector<Vec3> points = track != nullptr && track->lines.size() == 1 ? track->lines[0] : std::vector<Vec3>();
  if (!points.empty() && !bounds.contains(points.front())) std::ranges::reverse(points);
  if (points.empty() || !bounds.contains(points.front())) {
    painter_.add_doubt(name_of(mover), fmt::format("'{}' is taken to stand still, because its `path` refers to no "
                                                   "polyline that begins or ends on it; draw one, or give it offsets",
                                                   placed_name_of(mover)));
    return {};
  }
  std::vector<Vec3> offsets;
  for (std::size_t i = 1; i < points.size(); ++i) offsets.push_back(points[i] - points.front());
  return offsets;
}

NodeExtras ObjectExtras::of(const GridObject& object, bool may_move) const {
  PropertyTexts texts = extras_of(object);
  for (const auto& reference : object.labels.references) texts.erase(reference.first);
  if (!may_move) texts.erase("path");
  PixelFrame pixels = painter_.pixels();
  pixels.origin = object.corner;
  NodeExtras extras = extras_in(texts, pixels);

  // Spaces part the names too, unless an object has them in its own.
  for (const std::string& need : std::exchange(extras.needs, {})) {
    for (const std::string_view name : split(need, name_counts_.contains(need) ? "," : " "))
      extras.needs.emplace_back(name);
  }
  for (const auto& [key, list] : name_lists) {
    for (const std::string& id : ids_in(object, key)) {
      const GridObject* other = object_with(id);
      if (other == nullptr) extras.invalid_values[key] = fmt::format("`{}` refers to an object that is missing", key);
      (extras.*list).push_back(other == nullptr ? id : node_name_of(*other));
    }
  }
  for (const std::string& id : ids_in(object, "apex")) {
    if (const GridObject* apex = object_with(id)) extras.apex = apex->position;
  }
  if (const auto apex = object.points.find("apex"); apex != object.points.end())
    extras.apex = object.position + apex->second.front();
  if (!may_move) return extras;
  if (const auto path = object.points.find("path"); path != object.points.end()) extras.path = path->second;
  if (const auto ids = ids_in(object, "path"); !ids.empty())
    extras.path = offsets_along(object, ids.size() == 1 ? object_with(ids.front()) : nullptr);
  return extras;
}

}  // namespace levelproof
