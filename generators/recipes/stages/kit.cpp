// Builds each plate from the pieces that its sockets call for.
#include "core/polygon_2d.h"
#include "core/text.h"
#include "generators/recipes/kit_pieces.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr std::array<const char*, 6> piece_categories{"floor", "ceiling", "wall", "gate", "column", "column"};

// Cells that no `plates` stage has laid are open wherever their neighbours are.
Socket socket_of(const Draft& draft, int cell, int side) {
  if (!draft.is_open(cell) || !draft.is_open(draft.beside(cell, side % 4))) return Socket::Shut;
  return draft.sockets.empty() ? Socket::Open : draft.sockets[cell].at(side % 4);
}

class PlateBuilder {
 public:
  PlateBuilder(Draft& draft, PieceKit kit, Random& random)
      : draft_(draft),
        kit_(std::move(kit)),
        random_(random),
        first_material_(static_cast<int>(draft.scene.materials.size())) {
    draft.scene.materials.insert(draft.scene.materials.end(), kit_.materials.begin(), kit_.materials.end());
  }

  void build(int cell) {
    place(PieceRole::Floor, cell, 0);
    place(PieceRole::Ceiling, cell, 0);
    for (int side = 0; side < 4; ++side) {
      const Socket own = socket_of(draft_, cell, side);
      const Socket next = socket_of(draft_, cell, side + 1);
      if (own != Socket::Open) place(own == Socket::Door ? PieceRole::Door : PieceRole::Wall, cell, side);
      if (own != Socket::Open && next != Socket::Open) place(PieceRole::Corner, cell, side);
      if (own == Socket::Open && next == Socket::Open && has_wall_beyond(cell, side))
        place(PieceRole::Junction, cell, side);
    }
  }

 private:
  // Whether a wall of the plates round it ends at the corner after this side.
  [[nodiscard]] bool has_wall_beyond(int cell, int side) const {
    return socket_of(draft_, draft_.beside(cell, side), side + 1) != Socket::Open ||
           socket_of(draft_, draft_.beside(cell, (side + 1) % 4), side) != Socket::Open;
  }

  void place(PieceRole role, int cell, int quarter_turns) {
    if (!kit_.variants.contains(role)) return;
    const auto placed = [&](Vec3 point) {
      for (int turn = 0; turn < quarter_turns; ++turn) point = left_of(point) + up(point.y);
      return snapped(point) + snapped(draft_.centre_of(cell));
    };
    std::vector<SceneNode>& nodes = draft_.scene.nodes;
    const auto root = static_cast<int>(nodes.size());
    for (SceneNode node : random_.pick(kit_.variants.at(role))) {
      node.origin = placed(*node.origin);
      if (node.parent >= 0) node.parent += root;
      for (ScenePart& part : node.parts) {
        std::ranges::transform(part.shape.vertices, part.shape.vertices.begin(), placed);
        if (part.material >= 0) part.material += first_material_;
      }
      nodes.push_back(std::move(node));
    }
    nodes[root].name = draft_.numbered(std::string(piece_names.at(static_cast<std::size_t>(role))));
    nodes[root].extras.category = piece_categories.at(static_cast<std::size_t>(role));
  }

  Draft& draft_;
  PieceKit kit_;
  Random& random_;
  int first_material_;
};

void build_plates(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  const std::string& file = settings.text("file");
  PieceKit kit =
      file.empty() ? built_in_kit(draft.cell_size) : with_error_context(file, [&] { return read_kit(file); });
  if (kit.plate_size != draft.cell_size && !draft.scene.nodes.empty())
    throw InputError("its plates are " + format_number(kit.plate_size) + " m across; set `cell` to that");
  draft.cell_size = kit.plate_size;
  PlateBuilder builder(draft, std::move(kit), random);
  for (int cell = 0; cell < draft.cells(); ++cell) {
    if (draft.is_open(cell)) builder.build(cell);
  }
}

}  // namespace

StageKind kit_stage() {
  return {"kit",
          "builds each open cell from floors, walls, corners, junctions and doors, picked among their variants",
          {file_parameter("file", "a GLB of your own pieces, in place of the built-in ones")},
          build_plates};
}

}  // namespace levelproof::stages
