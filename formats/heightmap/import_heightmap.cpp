// Imports a PNG or raw height map as a terrain mesh. Each sample is a vertex, with its column as x and its row as z.
#include <fmt/core.h>

#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/heightmap/heightmap.h"

namespace levelproof {
namespace {

// The default height range. One step of an 8-bit map is then 0.1 m, which the player can walk up.
constexpr double default_height = 25.5;
// The wrong byte order or depth turns any terrain into noise, which is rougher by at least this ratio.
constexpr double max_roughness_ratio = 4;
// A picture with no more greys than this, over most of their range, has only cliffs.
constexpr std::size_t most_flat_greys = 4;
// Channels that differ by more than this share of their range are colour, not a rounded grey.
constexpr double max_grey_difference = 0.02;

struct HeightSamples {
  int columns = 0;
  int rows = 0;
  int bits = 0;                         // 8 or 16
  std::vector<std::uint16_t> values{};  // row by row from the top
  std::string remark{};                 // a note for the user, on how the file was read
  std::string doubt{};
};

void require_usable_size(double columns, double rows) {
  if (columns < 2 || rows < 2)
    throw InputError(fmt::format("it has {} x {} samples, and a height map needs at least 2 x 2", columns, rows));
  with_error_context(fmt::format("{:.0f} x {:.0f} samples", columns, rows),
                     [&] { require_within(triangle_limit, 2 * (columns - 1) * (rows - 1)); });
}

bool has_few_greys(const HeightSamples& samples) {
  std::set<int> greys;
  for (const int value : samples.values) {
    if (greys.insert(value).second && greys.size() > most_flat_greys) return false;
  }
  return samples.bits == 8 && *greys.rbegin() - *greys.begin() >= 192;
}

HeightSamples samples_in_png(const PngPixels& picture, bool is_asked_for) {
  require_usable_size(picture.columns, picture.rows);
  HeightSamples samples{picture.columns, picture.rows, picture.bits, std::vector<std::uint16_t>(picture.count())};
  int difference = 0;
  for (std::size_t pixel = 0; pixel < picture.count(); ++pixel) {
    samples.values[pixel] = static_cast<std::uint16_t>(picture.colour(pixel, 0));
    for (const int other : {1, 2})
      difference = std::max(difference, std::abs(picture.colour(pixel, other) - samples.values[pixel]));
  }
  const bool is_in_colour = difference > max_grey_difference * (1 << samples.bits);
  if (is_in_colour) samples.remark = "the picture is in colour, and only its red is read";
  if (!is_asked_for && (is_in_colour || has_few_greys(samples))) {
    samples.doubt =
        fmt::format(R"(the picture {}, so it may be no height map; set heightmap.height if it is one, or list the )"
                    R"(colours of its walls, as in grid.walls = ["#000000"])",
                    is_in_colour ? "has many colours" : "has only a few greys");
  }
  return samples;
}

std::vector<std::uint16_t> values_in(const std::string& bytes, int bits, ByteOrder order) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const std::size_t high = order == ByteOrder::BigEndian ? 0 : 1;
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

// Returns the columns and rows, if the file has exactly the bytes for them.
std::optional<std::pair<double, double>> raw_size(double bytes, int bits, const HeightmapRules& rules) {
  const double count = bytes * 8 / bits;
  const double columns =
      rules.columns > 0 ? rules.columns : std::round(rules.rows > 0 ? count / rules.rows : std::sqrt(count));
  const double rows = rules.rows > 0 ? rules.rows : rules.columns > 0 ? std::round(count / columns) : columns;
  return columns * rows == count ? std::optional(std::pair(columns, rows)) : std::nullopt;
}

// Takes the byte order that gives far smoother ground, unless the profile names one.
void read_wide_samples(const std::string& bytes, std::optional<ByteOrder> stated, HeightSamples& samples) {
  const bool is_big = stated == ByteOrder::BigEndian;
  samples.values = values_in(bytes, 16, stated.value_or(ByteOrder::LittleEndian));
  std::vector<std::uint16_t> other = values_in(bytes, 16, is_big ? ByteOrder::LittleEndian : ByteOrder::BigEndian);
  if (!(roughness_of(samples.values) > max_roughness_ratio * roughness_of(other))) return;
  samples.remark = fmt::format(R"(the terrain is far smoother with heightmap.byte_order = "{}", so {})",
                               is_big ? "little" : "big", stated ? "that may be right" : "that is used");
  if (!stated) samples.values = std::move(other);
}

// The mean step from each sample to the one that is `stride` samples later.
double mean_step(const std::vector<std::uint16_t>& values, std::size_t stride) {
  double steps = 0;
  for (std::size_t at = stride; at < values.size(); ++at) steps += std::abs(values[at] - values[at - stride]);
  return stride < values.size() ? steps / static_cast<double>(values.size() - stride) : 0;
}

// A file of another shape may have the size of a square. Its samples are then far more like those that are two columns
// or two rows away than like their neighbours.
bool is_misshapen(const HeightSamples& samples) {
  const auto width = static_cast<std::size_t>(samples.columns);
  const double across = mean_step(samples.values, 1);
  const double down = mean_step(samples.values, width);
  return width >= 16 && (across > max_roughness_ratio * mean_step(samples.values, 2) ||
                         down > max_roughness_ratio * mean_step(samples.values, 2 * width));
}

HeightSamples samples_in_raw(const std::string& bytes, const HeightmapRules& rules) {
  for (const int bits : {16, 8}) {
    const auto size = raw_size(static_cast<double>(bytes.size()), bits, rules);
    if (!size || (rules.bits != 0 && rules.bits != bits)) continue;
    require_usable_size(size->first, size->second);
    HeightSamples samples{static_cast<int>(size->first), static_cast<int>(size->second), bits};
    if (bits == 8) samples.values = values_in(bytes, bits, ByteOrder::LittleEndian);
    if (bits == 16) read_wide_samples(bytes, rules.byte_order, samples);
    if (rules.columns + rules.rows == 0 && is_misshapen(samples)) {
      samples.doubt =
          "read as a square, the terrain is striped, so the file may have another shape; set "
          "heightmap.columns and heightmap.bits";
    }
    return samples;
  }
  throw InputError(fmt::format(
      "its {} bytes are {} of {} bits; the file is cut off, or needs other heightmap.columns, "
      "heightmap.rows and heightmap.bits",
      bytes.size(), rules.columns + rules.rows > 0 ? "not the size that is set, in samples" : "no square of samples",
      rules.bits != 0 ? std::to_string(rules.bits) : "8 or 16"));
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
    const double height = rules.base + samples.values[at] * rules.height.value_or(default_height) / highest_value;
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
  // The material is double-sided, because the player sees the underside from the open edge, which is not a defect.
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
                    (1 << samples.bits) - 1, format_number(default_height * scale)));
  }
  if (!samples.remark.empty()) scene.notes.push_back(samples.remark);
  if (!samples.doubt.empty()) scene.doubts.push_back({.message = samples.doubt, .kind = DoubtKind::Ambiguous});
  return scene;
}

}  // namespace

bool asks_for_heightmap(const ImportRules& rules) {
  return rules.heightmap.height ||
         std::ranges::any_of(rules.given, [](const auto& setting) { return setting.first.front() == "heightmap"; });
}

Scene heightmap_scene(const PngPixels& picture, const LevelSource& source) {
  return scene_of(samples_in_png(picture, asks_for_heightmap(source.rules)), source);
}

Scene import_raw_heightmap(const LevelSource& source) {
  HeightmapRules rules = source.rules.heightmap;
  const std::string extension = lower_case(source.file.extension().string());
  if (rules.bits == 0 && extension != ".raw") rules.bits = extension == ".r8" ? 8 : 16;
  return scene_of(samples_in_raw(source.bytes, rules), source);
}

}  // namespace levelproof
