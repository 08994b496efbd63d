#include "sim/streaming/chunk_lattice.h"

#include <fmt/core.h>

#include "core/text.h"
#include "level/profile.h"
#include "sim/streaming/chunk_edges.h"
#include "sim/streaming/chunk_pieces.h"

namespace levelproof {
namespace {

constexpr double min_chunk_m = 4;
// Of a chunk's size: what skirts, overlaps and gaps may add to its ground, or take from it.
constexpr double leeway_share = 0.1;

double in_millimetres(double value) { return std::round(value * 1000) / 1000 + 0.0; }

Box ground_of(const Level& chunk) {
  const bool is_solid = has_solids(chunk);
  Box all;
  for (const Mesh& mesh : chunk.meshes) {
    if (mesh.surface.stops_bodies || (mesh.drawn && !is_solid)) all.add(bounds_of(mesh.shape));
  }
  if (all.empty()) throw InputError("the chunks (0, 0), (1, 0) and (0, 1) must each have a mesh");
  Box ground;
  for (const ChunkPiece& piece : ground_pieces_of(chunk, std::max(all.size().x, all.size().z))) {
    if (piece.is_large) ground.add(piece.bounds);
  }
  return ground;
}

// A chunk begins at its origin, ends at it, or has it in the middle. Failing those, its ground is taken to be centred.
double corner_along(double low, double high, double size) {
  for (const double corner : {0.0, -size / 2, -size}) {
    if (std::abs(low - corner) <= leeway_share * size) return corner;
  }
  return in_millimetres((low + high - size) / 2);
}

// A chunk at the origin does not say on which side of the first it lies. It is taken to lie against the file's axis
// only if it fits there, and not along it.
int fitting_sign(const ChunkSupply& supply, Level first, Level next, int axis, int usual) {
  const double tolerance = Streaming().seam_tolerance;
  shift(first, -supply.origin);
  shift(next, -supply.origin);
  const std::array edges{edges_of(first, supply.size, tolerance), edges_of(next, supply.size, tolerance)};
  const auto fits = [&](int sign) {
    return !fault_between(edges.at(sign > 0 ? 0 : 1), edges.at(sign > 0 ? 1 : 0), axis, SeamRule::Exact, tolerance);
  };
  return !fits(usual) && fits(-usual) ? -usual : usual;
}

int sign_of(double value) { return value < 0 ? -1 : 1; }

}  // namespace

ChunkLattice lattice_of(const Level& first, const Level& next_in_x, const Level& next_in_z, double size) {
  const std::array grounds{ground_of(first), ground_of(next_in_x), ground_of(next_in_z)};
  Vec3 extent{infinity, 0, infinity};
  for (const Box& ground : grounds)
    extent = {std::min(extent.x, ground.size().x), 0, std::min(extent.z, ground.size().z)};
  Vec3 x_step = horizontal(grounds[1].min - grounds[0].min);
  Vec3 z_step = horizontal(grounds[2].min - grounds[0].min);
  const bool is_in_place = length(x_step) > extent.x / 2 && length(z_step) > extent.z / 2;
  if (!is_in_place) {
    const Frame frame = first.file_frame.value_or(first.frame);
    x_step = normalized(frame.to_level({1, 0, 0})) * extent.x;
    z_step = normalized(frame.to_level(frame.up_axis == UpAxis::Z ? Vec3{0, 1, 0} : Vec3{0, 0, 1})) * extent.z;
  }
  if (std::abs(x_step.z) > std::abs(x_step.x))
    throw InputError("{x} moves a chunk along the other axis; swap {x} and {z}");
  const Vec3 pitch{std::abs(x_step.x), 0, std::abs(z_step.z)};
  if (size == 0 && std::abs(pitch.x - pitch.z) > leeway_share * pitch.x) {
    throw InputError(fmt::format("its chunks are {} by {} m, but must be square; if they are, set streaming.chunk_size",
                                 format_number(pitch.x), format_number(pitch.z)));
  }
  if (size == 0) size = in_millimetres(std::min(pitch.x, pitch.z));
  if (size < min_chunk_m)
    throw InputError(fmt::format("its chunks are {} m across, but must be at least {} m; see --scale",
                                 format_number(size), min_chunk_m));
  const Box& ground = grounds[0];
  const Vec3 origin{corner_along(ground.min.x, ground.max.x, size), 0, corner_along(ground.min.z, ground.max.z, size)};
  ChunkSupply supply{.size = size, .origin = origin, .x_sign = sign_of(x_step.x), .z_sign = sign_of(z_step.z)};
  if (!is_in_place) {
    supply.x_sign = fitting_sign(supply, first, next_in_x, 0, supply.x_sign);
    supply.z_sign = fitting_sign(supply, first, next_in_z, 1, supply.z_sign);
  }
  return {supply, is_in_place};
}

}  // namespace levelproof
