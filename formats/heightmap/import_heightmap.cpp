// Reads a height map: a vertex for each sample, with its column as x and its row as z.
#include <fmt/core.h>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/heightmap/height_samples.h"
#include "formats/importers.h"
#include "level/profile/import_rules.h"

namespace levelproof {
namespace {

// One step of an 8-bit map is then 0.1 m, which is walked up.
constexpr double usual_height = 25.5;
// Bytes in the wrong order make noise of any terrain.
constexpr double most_roughness_ratio = 4;

std::vector<std::uint16_t> values_in(const std::string& bytes, int bits, SampleOrder order) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const std::size_t high = order == SampleOrder::BigEndian ? 0 : 1;
  std::vector<std::uint16_t> values(bytes.size() / (bits / 8));
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = static_cast<std::uint16_t>(bits == 8 ? byte(at) : byte(2 * at + high) * 256 + byte(2 * at + 1 - high));
  return values;
}

double roughness_of(const std::vector<std::uint16_t>& values) {
  double steps = 0;
  for (std::size_t at = 1; at < values.size(); ++at) steps += std::abs(values[at] - values[at - 1]);
  const auto [least, most] = std::ranges::minmax(values);
  return steps / std::max(1, most - least);
}

// Its columns and rows, if the file has just the bytes for them.
std::optional<std::pair<double, double>> raw_size(double bytes, int bits, const HeightmapRules& rules) {
  const double count = bytes * 8 / bits;
  const double columns =
      rules.columns > 0 ? rules.columns : std::round(rules.rows > 0 ? count / rules.rows : std::sqrt(count));
  const double rows = rules.rows > 0 ? rules.rows : rules.columns > 0 ? std::round(count / columns) : columns;
  return columns * rows == count ? std::optional(std::pair(columns, rows)) : std::nullopt;
}

Shape terrain_of(const HeightSamples& samples, const HeightmapRules& rules) {
  const double highest_value = (1 << samples.bits) - 1;
  Shape terrain;
  terrain.vertices.reserve(samples.values.size());
  terrain.triangles.reserve(2 * samples.values.size());
  const auto width = static_cast<std::uint32_t>(samples.columns);
  for (std::uint32_t at = 0; at < samples.values.size(); ++at) {
    const std::uint32_t column = at % width;
    const std::uint32_t row = at / width;
    const double height = rules.base + samples.values[at] * rules.height.value_or(usual_height) / highest_value;
    terrain.vertices.push_back({column * rules.spacing, height, row * rules.spacing});
    if (column == 0 || row == 0) continue;
    terrain.triangles.push_back({at - width - 1, at - 1, at});
    terrain.triangles.push_back({at - width - 1, at, at - width});
  }
  return terrain;
}

Scene scene_of(const HeightSamples& samples, const LevelSource& source) {
  const HeightmapRules& rules = source.rules.heightmap;
  const double scale = source.scale.value_or(1);
  // From its open edge the player sees under it, which is no flaw of the map.
  Scene scene{.materials = {{.name = "terrain", .base_color = {0.35, 0.45, 0.25, 1}, .double_sided = true}},
              .frame = Frame{.scale = scale, .cell_size = rules.spacing * scale},
              .open_edges = true};
  SceneNode& node = scene.nodes.emplace_back(SceneNode{.name = "terrain"});
  node.extras.category = "terrain";
  node.parts.push_back({terrain_of(samples, rules), 0});

  const auto [least, most] = std::ranges::minmax(samples.values);
  scene.notes.push_back(fmt::format(
      "a height map of {} x {} samples of {} bits, {} m apart, with values from {} to {}; its edges are open",
      samples.columns, samples.rows, samples.bits, format_number(scene.frame->cell_size), least, most));
  if (!rules.height) {
    scene.notes.push_back(
        fmt::format("the file has no scale, so the value {} is taken to be {} m above 0; every slope "
                    "depends on that, so set heightmap.height and heightmap.spacing",
                    (1 << samples.bits) - 1, format_number(usual_height * scale)));
  }
  if (!samples.remark.empty()) scene.notes.push_back(samples.remark);
  return scene;
}

}  // namespace

void require_usable_size(double columns, double rows) {
  if (columns < 2 || rows < 2)
    throw InputError(fmt::format("it has {} x {} samples, and a height map needs at least 2 x 2", columns, rows));
  naming_source(fmt::format("{:.0f} x {:.0f} samples", columns, rows),
                [&] { require_within(triangle_limit, 2 * (columns - 1) * (rows - 1)); });
}

HeightSamples samples_in_raw(const std::string& bytes, const HeightmapRules& rules) {
  for (const int bits : {16, 8}) {
    const auto size = raw_size(static_cast<double>(bytes.size()), bits, rules);
    if (!size || (rules.bits != 0 && rules.bits != bits)) continue;
    require_usable_size(size->first, size->second);
    HeightSamples samples{static_cast<int>(size->first), static_cast<int>(size->second), bits,
                          values_in(bytes, bits, rules.byte_order)};
    const bool is_big = rules.byte_order == SampleOrder::BigEndian;
    const SampleOrder other = is_big ? SampleOrder::LittleEndian : SampleOrder::BigEndian;
    if (bits == 16 &&
        roughness_of(samples.values) > most_roughness_ratio * roughness_of(values_in(bytes, bits, other))) {
      samples.remark =
          fmt::format(R"(the terrain is far smoother with heightmap.byte_order = "{}", so that may be right)",
                      is_big ? "little" : "big");
    }
    return samples;
  }
  throw InputError(fmt::format(
      "its {} bytes are {} of {} bits; the file is cut off, or needs other heightmap.columns, "
      "heightmap.rows and heightmap.bits",
      bytes.size(), rules.columns + rules.rows > 0 ? "not the size that is set, in samples" : "no square of samples",
      rules.bits != 0 ? std::to_string(rules.bits) : "8 or 16"));
}

Scene import_png_heightmap(const LevelSource& source) { return scene_of(samples_in_png(source.bytes), source); }

Scene import_raw_heightmap(const LevelSource& source) {
  HeightmapRules rules = source.rules.heightmap;
  const std::string extension = lower_case(source.file.extension().string());
  if (rules.bits == 0 && extension != ".raw") rules.bits = extension == ".r8" ? 8 : 16;
  return scene_of(samples_in_raw(source.bytes, rules), source);
}

}  // namespace levelproof
