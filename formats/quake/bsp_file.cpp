#include "formats/quake/bsp_file.h"

#include <fmt/core.h>

#include <bit>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/quake/bsp_shapes.h"

namespace levelproof {
namespace {

constexpr std::string_view signature = "IBSP";
// Quake Live's version has the same lumps.
constexpr int quake3_version = 46;
constexpr int quake_live_version = 47;
constexpr std::size_t header_bytes = 8 + 17 * 8;
constexpr std::size_t shader_name_bytes = 64;
constexpr std::uint32_t sky_or_nodraw = 0x4 | 0x80;
constexpr ImportLimit side_limit{1024, "sides on one brush"};
// Clipping a brush's faces takes time quadratic in its sides.
constexpr ImportLimit side_pair_limit{2e8, "pairs of brush sides"};
constexpr ImportLimit entity_limit{20'000, "entities"};
// The `angle` of what moves straight up or down.
constexpr double upwards = -1;
constexpr double downwards = -2;

enum class FaceType : std::uint8_t { Polygon = 1, Patch = 2, Triangles = 3 };

// A record of 4-byte little-endian fields.
class BspRecord {
 public:
  explicit BspRecord(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint32_t word(std::size_t field) const {
    std::uint32_t value = 0;
    for (std::size_t i = 4; i-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes_[4 * field + i]);
    return value;
  }
  [[nodiscard]] std::int64_t whole(std::size_t field) const { return static_cast<std::int32_t>(word(field)); }
  [[nodiscard]] double real(std::size_t field) const { return std::bit_cast<float>(word(field)); }
  [[nodiscard]] Vec3 triple(std::size_t field) const { return {real(field), real(field + 1), real(field + 2)}; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

class BspLump {
 public:
  BspLump(std::string_view file, std::size_t index, std::string_view name, std::size_t record_bytes)
      : name_(name), record_bytes_(record_bytes) {
    const std::int64_t offset = BspRecord(file).whole(2 + 2 * index);
    const std::int64_t size = BspRecord(file).whole(3 + 2 * index);
    if (offset < 0 || size < 0 || offset + size > std::ssize(file))
      throw InputError(fmt::format("the file is cut short: its {} lie beyond its end", name));
    bytes_ = file.substr(offset, size);
  }

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(bytes_.size() / record_bytes_); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  void require(std::int64_t first, std::int64_t count) const {
    if (count != 0 && (first < 0 || count < 0 || first + count > size()))
      throw InputError(
          fmt::format("an index is out of range: it asks for {} from {} on, of {} {}", count, first, size(), name_));
  }
  [[nodiscard]] BspRecord operator[](std::int64_t index) const {
    require(index, 1);
    return BspRecord(bytes_.substr(index * record_bytes_, record_bytes_));
  }

 private:
  std::string_view name_;
  std::size_t record_bytes_;
  std::string_view bytes_;
};

class EntityWords {
 public:
  explicit EntityWords(std::string_view text) : rest_(text.substr(0, text.find('\0'))) {}

  // Consumes the character if it comes next.
  bool take(char sign) {
    if (at_end() || rest_.front() != sign) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    return rest_.empty();
  }

  std::optional<std::string_view> quoted() {
    const std::size_t end = take('"') ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return word;
  }

 private:
  std::string_view rest_;
};

// The game reads as much of a word as is a number, so "8,5" and "8u" are 8.
double leading_number(std::string_view word) {
  return parse_number(word).value_or(parse_number(word.substr(0, word.find_first_not_of("+-.0123456789"))).value_or(0));
}

std::vector<BspEntity> read_bsp_entities(std::string_view text) {
  std::vector<BspEntity> entities;
  for (EntityWords words(text); !words.at_end();) {
    require_within(entity_limit, static_cast<double>(entities.size() + 1));
    BspEntity& entity = entities.emplace_back(BspEntity{static_cast<int>(entities.size())});
    if (!words.take('{')) throw InputError(fmt::format("entity {} does not begin with a brace", entity.index));
    while (!words.take('}')) {
      const std::optional<std::string_view> key = words.quoted();
      const std::optional<std::string_view> value = words.quoted();
      if (!key || !value)
        throw InputError(fmt::format("entity {} is cut short, or lacks a pair of quotes", entity.index));
      if (lower_case(*key) == "angle")
        entity.values["angles"] = fmt::format("0 {} 0", leading_number(trimmed(*value)));
      else
        entity.values[lower_case(*key)] = *value;
    }
  }
  return entities;
}

class BspReader {
 public:
  explicit BspReader(std::string_view file)
      : entities_(file, 0, "entities", 1),
        shaders_(file, 1, "shaders", 72),
        planes_(file, 2, "planes", 16),
        models_(file, 7, "models", 40),
        brushes_(file, 8, "brushes", 12),
        sides_(file, 9, "brush sides", 8),
        vertices_(file, 10, "vertices", 44),
        corners_(file, 11, "triangle corners", 4),
        faces_(file, 13, "faces", 104) {}

  [[nodiscard]] BspFile read() const {
    if (models_.size() == 0) throw InputError("it has no world model");
    require_small_enough();
    BspFile bsp{{}, {}, read_bsp_entities(entities_.bytes())};
    for (std::int64_t i = 0; i < shaders_.size(); ++i) {
      const BspRecord shader = shaders_[i];
      const std::string_view name = shader.bytes().substr(0, shader_name_bytes);
      bsp.shaders.push_back({std::string(name.substr(0, name.find('\0'))), (shader.word(16) & sky_or_nodraw) == 0,
                             shader.word(17), shader.word(16) != 0});
    }
    for (std::int64_t i = 0; i < models_.size(); ++i) {
      BspModel& model = bsp.models.emplace_back();
      for_each_of(models_[i], 6, faces_, [&](std::int64_t face) { model.faces.push_back(face_of(faces_[face])); });
      for_each_of(models_[i], 8, brushes_, [&](std::int64_t brush) { model.brushes.push_back(brush_at(brush)); });
    }
    return bsp;
  }

 private:
  // Visits a range of the lump. The record holds its first index at `field`, and its length in the next field.
  template <typename Visit>
  static void for_each_of(const BspRecord& record, std::size_t field, const BspLump& lump, const Visit& visit) {
    lump.require(record.whole(field), record.whole(field + 1));
    for (std::int64_t i = 0; i < record.whole(field + 1); ++i) visit(record.whole(field) + i);
  }

  // Records can share their ranges, so a small file could expand to any size.
  void require_small_enough() const {
    double parts = 0;
    double triangles = 0;
    double side_pairs = 0;
    const auto count = [&](double more_triangles) {
      require_within(instance_limit, ++parts);
      require_within(triangle_limit, triangles += more_triangles);
    };
    for (std::int64_t i = 0; i < models_.size(); ++i) {
      count(0);
      for_each_of(models_[i], 6, faces_, [&](std::int64_t index) {
        const BspRecord face = faces_[index];
        const double each = face.word(2) == static_cast<unsigned>(FaceType::Patch) ? square(max_patch_steps) / 2 : 1;
        count(each * face.word(4) + face.word(6) / 3.0);
      });
      for_each_of(models_[i], 8, brushes_, [&](std::int64_t index) {
        const double sides = brushes_[index].word(1);
        require_within(side_limit, sides);
        require_within(side_pair_limit, side_pairs += square(sides));
        count(4 * sides);
      });
    }
  }

  [[nodiscard]] int shader_in(const BspRecord& record, std::size_t field) const {
    shaders_.require(record.whole(field), 1);
    return static_cast<int>(record.whole(field));
  }

  [[nodiscard]] BspBrush brush_at(std::int64_t index) const {
    BspBrush brush{static_cast<int>(index), shader_in(brushes_[index], 2), {}};
    for_each_of(brushes_[index], 0, sides_, [&](std::int64_t side) {
      const BspRecord plane = planes_[sides_[side].whole(0)];
      const double scale = length(plane.triple(0));
      if (!std::isfinite(scale) || scale == 0 || !std::isfinite(plane.real(3)))
        throw InputError(fmt::format("brush {} has a plane that is not a finite number, or has no direction", index));
      brush.planes.push_back({plane.triple(0) / scale, plane.real(3) / scale});
    });
    return brush;
  }

  [[nodiscard]] BspFace face_of(const BspRecord& record) const {
    const auto is = [&](FaceType type) { return record.word(2) == static_cast<unsigned>(type); };
    BspFace face{shader_in(record, 0), is(FaceType::Patch), {}};
    if (!face.is_patch && !is(FaceType::Polygon) && !is(FaceType::Triangles)) return face;
    std::vector<Vec3>& points = face.shape.vertices;
    for_each_of(record, 3, vertices_, [&](std::int64_t vertex) { points.push_back(vertices_[vertex].triple(0)); });
    if (!std::ranges::all_of(points, is_finite)) throw InputError("a face has a vertex that is not a finite number");
    if (face.is_patch) {
      face.shape = patch_shape(points, record.whole(24), record.whole(25));
      return face;
    }
    std::vector<std::uint32_t> corners;
    for_each_of(record, 5, corners_, [&](std::int64_t corner) { corners.push_back(corners_[corner].word(0)); });
    if (!corners.empty() && std::ranges::max(corners) >= points.size())
      throw InputError(fmt::format("an index is out of range: a face of {} vertices uses number {}", points.size(),
                                   std::ranges::max(corners)));
    // The game's front side is the clockwise one.
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3)
      face.shape.triangles.push_back({corners[i], corners[i + 2], corners[i + 1]});
    return face;
  }

  BspLump entities_;
  BspLump shaders_;
  BspLump planes_;
  BspLump models_;
  BspLump brushes_;
  BspLump sides_;
  BspLump vertices_;
  BspLump corners_;
  BspLump faces_;
};

}  // namespace

std::string BspEntity::text(const std::string& key) const { return values.contains(key) ? values.at(key) : ""; }

double BspEntity::number(const std::string& key, double otherwise) const {
  const std::string value = text(key);
  const std::vector<std::string_view> words = split(value, " \t");
  return words.empty() ? otherwise : leading_number(words.front());
}

Vec3 BspEntity::triple(const std::string& key) const {
  const std::string value = text(key);
  const std::vector<std::string_view> words = split(value, " \t");
  const auto at = [&](std::size_t i) { return i < words.size() ? leading_number(words[i]) : 0; };
  return {at(0), at(1), at(2)};
}

bool BspEntity::has_flag(unsigned flag) const {
  return (static_cast<unsigned>(std::clamp(number("spawnflags"), 0.0, 1e9)) & flag) != 0;
}

std::string BspEntity::kind() const { return lower_case(text("classname")); }

std::string BspEntity::name() const { return fmt::format("{}_{}", text("classname"), index); }

Vec3 BspEntity::facing() const {
  const double pitch = radians(triple("angles").x);
  const double yaw = radians(triple("angles").y);
  return {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), -std::sin(pitch)};
}

Vec3 BspEntity::direction() const {
  if (triple("angles") == Vec3{0, upwards, 0}) return {0, 0, 1};
  if (triple("angles") == Vec3{0, downwards, 0}) return {0, 0, -1};
  return facing();
}

BspFile read_bsp(std::string_view bytes) {
  if (!bytes.starts_with(signature)) throw InputError("this is no Quake 3 map: it does not begin with IBSP");
  if (bytes.size() < header_bytes) throw InputError("the file is cut short in its header");
  if (const std::int64_t version = BspRecord(bytes).whole(1);
      version != quake3_version && version != quake_live_version)
    throw InputError(fmt::format("it is a BSP of version {}; only Quake 3's, 46 and 47, are read", version));
  return BspReader(bytes).read();
}

}  // namespace levelproof
