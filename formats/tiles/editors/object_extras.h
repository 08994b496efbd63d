// Gives the objects of a Tiled or LDtk map their extras, with their references to one another resolved.
#pragma once

#include <set>

#include "formats/tiles/editors/editor_readings.h"
#include "formats/tiles/grid_painter.h"

namespace levelproof {

[[nodiscard]] std::string name_of(const GridObject& object);
// A name that no other object has, by which an extra can refer to it.
[[nodiscard]] std::string placed_name_of(const GridObject& object);

class ObjectExtras {
 public:
  ObjectExtras(const std::vector<GridObject>& objects, GridPainter& painter);

  // Null if no object has the ID.
  [[nodiscard]] const GridObject* object_with(const std::string& id) const;
  // The name of its node.
  [[nodiscard]] std::string node_name_of(const GridObject& object) const;
  void rename(const GridObject& object) { names_[&object] = placed_name_of(object); }
  // Whether an extra or a door refers to it.
  [[nodiscard]] bool is_awaited(const GridObject& object) const { return names_.contains(&object); }
  // Whether it is only the line along which another moves.
  [[nodiscard]] bool is_track(const GridObject& object) const { return tracks_.contains(&object); }

  // Its own, and else those of its layer. Only with `may_move` does it have a `path`.
  [[nodiscard]] NodeExtras of(const GridObject& object, bool may_move) const;

 private:
  [[nodiscard]] std::vector<Vec3> offsets_along(const GridObject& mover, const GridObject* track) const;

  GridPainter& painter_;
  std::map<std::string, const GridObject*> by_id_;
  std::map<std::string, int> name_counts_;
  std::map<const GridObject*, std::string> names_;
  std::set<const GridObject*> tracks_;
};

}  // namespace levelproof
