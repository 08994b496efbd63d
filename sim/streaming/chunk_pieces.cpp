#include "sim/streaming/chunk_pieces.h"

#include <utility>

#include "level/mesh/topology.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

ChunkPiece piece_of(const std::string& name, Shape shape, double size) {
  const Box bounds = bounds_of(shape);
  return {name, std::move(shape), bounds, std::max(bounds.size().x, bounds.size().z) >= size / 2};
}

}  // namespace

std::vector<ChunkPiece> pieces_of(const Level& chunk, double size, const std::function<bool(const Mesh&)>& counts) {
  std::vector<ChunkPiece> pieces;
  Shape object;
  for (std::size_t i = 0; i < chunk.meshes.size(); ++i) {
    const Mesh& mesh = chunk.meshes[i];
    if (counts(mesh)) append(object, mesh.shape);
    if (mesh.object >= 0 && i + 1 < chunk.meshes.size() && chunk.meshes[i + 1].object == mesh.object) continue;
    ChunkPiece whole = piece_of(mesh.name, std::exchange(object, {}), size);
    if (whole.is_large) {
      for (Shape& part : connected_parts_of(whole.shape)) pieces.push_back(piece_of(mesh.name, std::move(part), size));
    } else {
      pieces.push_back(std::move(whole));
    }
  }
  std::erase_if(pieces, [](const ChunkPiece& piece) { return piece.shape.triangles.empty(); });
  return pieces;
}

bool has_solids(const Level& chunk) {
  return std::ranges::any_of(chunk.meshes, [](const Mesh& mesh) { return mesh.surface.stops_bodies; });
}

std::vector<ChunkPiece> drawn_ground_of(const Level& chunk, double size) {
  std::vector<ChunkPiece> pieces = pieces_of(chunk, size, [](const Mesh& mesh) {
    return mesh.drawn && mesh.lod == 0 && !is_backdrop(mesh) &&
           (mesh.surface.stops_bodies || !read_name(mesh.name, {}).not_solid);
  });
  std::erase_if(pieces, [](const ChunkPiece& piece) { return !piece.is_large; });
  return pieces;
}

std::vector<ChunkPiece> ground_pieces_of(const Level& chunk, double size) {
  std::vector<ChunkPiece> pieces = pieces_of(chunk, size, [](const Mesh& mesh) { return mesh.surface.stops_bodies; });
  if (pieces.empty()) pieces = pieces_of(chunk, size, &Mesh::drawn);
  if (std::ranges::none_of(pieces, &ChunkPiece::is_large)) {
    for (ChunkPiece& piece : pieces) piece.is_large = true;
  }
  return pieces;
}

}  // namespace levelproof
