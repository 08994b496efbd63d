// Imports a PNG or raw height map as a terrain mesh. Each sample is a vertex, with its column as x and its row as z.
#include <fmt/core.h>
#include <png.h>

#include <csetjmp>
#include <cstring>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/importers.h"

namespace levelproof {
namespace {

// The default height range. One step of an 8-bit map is then 0.1 m, which the player can walk up.
constexpr double default_height = 25.5;
// The wrong byte order turns any terrain into noise. Above this ratio, a note suggests the other order.
constexpr double max_roughness_ratio = 4;
constexpr std::size_t signature_bytes = 8;
// Channels that differ by more than this share of their range are colour, not a rounded grey.
constexpr double max_grey_difference = 0.02;

struct HeightSamples {
  int columns = 0;
  int rows = 0;
  int bits = 0;                         // 8 or 16
  std::vector<std::uint16_t> values{};  // row by row from the top
  std::string remark{};                 // a note for the user, if the file may have been misread
};

void require_usable_size(double columns, double rows) {
  if (columns < 2 || rows < 2)
    throw InputError(fmt::format("it has {} x {} samples, and a height map needs at least 2 x 2", columns, rows));
  with_error_context(fmt::format("{:.0f} x {:.0f} samples", columns, rows),
                     [&] { require_within(triangle_limit, 2 * (columns - 1) * (rows - 1)); });
}

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {})) {
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, feed);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  HeightSamples read() {
    attempt([&] {
      // Text and profiles may be compressed too, and nothing but the pixels matters.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(png_, info_);
    });
    const png_uint_32 columns = png_get_image_width(png_, info_);
    const png_uint_32 rows = png_get_image_height(png_, info_);
    require_usable_size(columns, rows);
    attempt([&] {
      png_set_expand(png_);
      png_set_strip_alpha(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    std::vector<png_byte> pixels(row_bytes * rows);
    std::vector<png_bytep> starts(rows);
    for (std::size_t row = 0; row < rows; ++row) starts[row] = &pixels[row * row_bytes];
    attempt([&] {
      png_read_image(png_, starts.data());
      png_read_end(png_, nullptr);
    });
    HeightSamples samples{static_cast<int>(columns), static_cast<int>(rows), png_get_bit_depth(png_, info_)};
    take_first_channel(pixels, png_get_channels(png_, info_), samples);
    return samples;
  }

 private:
  static void take_first_channel(const std::vector<png_byte>& pixels, std::size_t channels, HeightSamples& samples) {
    const auto value = [&](std::size_t at) {
      return samples.bits == 8 ? pixels[at] : pixels[2 * at] * 256 + pixels[2 * at + 1];
    };
    samples.values.resize(static_cast<std::size_t>(samples.columns) * samples.rows);
    int difference = 0;
    for (std::size_t pixel = 0; pixel < samples.values.size(); ++pixel) {
      samples.values[pixel] = static_cast<std::uint16_t>(value(pixel * channels));
      for (std::size_t other = 1; other < channels; ++other)
        difference = std::max(difference, std::abs(value(pixel * channels + other) - samples.values[pixel]));
    }
    if (difference > max_grey_difference * (1 << samples.bits))
      samples.remark = "the picture is in colour, so it may be no height map; only its red is read";
  }

  // libpng leaves by `longjmp`, so `work` must own nothing that has a destructor.
  template <typename Work>
  void attempt(const Work& work) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError(fmt::format("the PNG is damaged: {}", cause_.data()));
    work();
  }

  static void fail(png_structp png, const char* cause) {
    auto& kept = static_cast<PngReader*>(png_get_error_ptr(png))->cause_;
    std::string_view(cause).copy(kept.data(), kept.size() - 1);
    png_longjmp(png, 1);
  }

  static void feed(png_structp png, png_bytep target, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is cut off");
    std::memcpy(target, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::array<char, 200> cause_{};
  png_structp png_;
  png_infop info_ = nullptr;
};

HeightSamples samples_in_png(const std::string& bytes) {
  if (bytes.size() < signature_bytes ||
      png_sig_cmp(reinterpret_cast<png_const_bytep>(bytes.data()), 0, signature_bytes) != 0)
    throw InputError("this is not a PNG");
  return PngReader(bytes).read();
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

HeightSamples samples_in_raw(const std::string& bytes, const HeightmapRules& rules) {
  for (const int bits : {16, 8}) {
    const auto size = raw_size(static_cast<double>(bytes.size()), bits, rules);
    if (!size || (rules.bits != 0 && rules.bits != bits)) continue;
    require_usable_size(size->first, size->second);
    HeightSamples samples{static_cast<int>(size->first), static_cast<int>(size->second), bits,
                          values_in(bytes, bits, rules.byte_order)};
    const bool is_big = rules.byte_order == ByteOrder::BigEndian;
    const ByteOrder other = is_big ? ByteOrder::LittleEndian : ByteOrder::BigEndian;
    if (bits == 16 &&
        roughness_of(samples.values) > max_roughness_ratio * roughness_of(values_in(bytes, bits, other))) {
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
  return scene;
}

}  // namespace

Scene import_png_heightmap(const LevelSource& source) { return scene_of(samples_in_png(source.bytes), source); }

Scene import_raw_heightmap(const LevelSource& source) {
  HeightmapRules rules = source.rules.heightmap;
  const std::string extension = lower_case(source.file.extension().string());
  if (rules.bits == 0 && extension != ".raw") rules.bits = extension == ".r8" ? 8 : 16;
  return scene_of(samples_in_raw(source.bytes, rules), source);
}

}  // namespace levelproof
