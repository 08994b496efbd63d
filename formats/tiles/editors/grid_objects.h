// Turns the freely placed objects of Tiled and LDtk maps into walls, markers and teleporters.
#pragma once

#include "formats/tiles/editors/editor_readings.h"
#include "formats/tiles/grid_painter.h"

namespace levelproof {

void paint_wall(const GridObject& object, int ink, GridPainter& painter);
void paint_hazard(const GridObject& object, int ink, GridPainter& painter);

// The walls of the cells must be painted first.
void paint_objects(const std::vector<GridObject>& objects, GridPainter& painter);

}  // namespace levelproof
