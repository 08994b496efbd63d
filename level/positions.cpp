#include "level/positions.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {
namespace {

// Positions are shown to the centimetre. One that rounds onto a cell's low edge counts as inside that cell.
constexpr double edge_tolerance_m = 0.005;
constexpr double top_tolerance_m = 0.25;

}  // namespace

std::optional<std::array<std::int64_t, 2>> cell_at(const Frame& frame, const Vec3& position) {
  if (frame.cell_size <= 0) return std::nullopt;
  const auto number = [&](double at) { return std::llround(std::floor((at + edge_tolerance_m) / frame.cell_size)); };
  return std::array<std::int64_t, 2>{number(position.x), number(position.z)};
}

std::string format_cell(const Frame& frame, const Vec3& position) {
  const auto cell = cell_at(frame, position);
  return cell ? fmt::format("cell {},{}", (*cell)[0], (*cell)[1]) : "";
}

std::string format_position(const Frame& frame, const Vec3& position) {
  // Centimetres are enough to find a position, unless a file unit is so large that they need a third decimal.
  const double parts = frame.scale > 1 ? 1000 : 100;
  const auto shown = [&](double value) { return format_number(std::round(value * parts) / parts); };
  const Vec3 in_file = frame.to_file(position);
  const std::string cell = format_cell(frame, position);
  return fmt::format("({}, {}, {}){}", shown(in_file.x), shown(in_file.y), shown(in_file.z),
                     cell.empty() ? "" : " in " + cell);
}

// A grid has one floor, at height 0. A height map has cells too, but no such floor.
bool is_on_top_of_grid(const Level& level, const Vec3& feet) {
  return level.frame.cell_size > 0 && feet.y > top_tolerance_m &&
         std::ranges::any_of(level.meshes, [](const Mesh& mesh) { return mesh.category == "floor"; });
}

}  // namespace levelproof
