// Imports binary and text FBX. Before Assimp gets the file, a pass that takes little memory rejects one that is
// truncated, exceeds a limit, or has a cycle of nodes.
#include <assimp/scene.h>
#include <fmt/core.h>
#include <zlib.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/assimp/fbx_objects.h"

namespace levelproof {
namespace {

constexpr ImportLimit record_nesting_limit{100, "levels of nested records"};
constexpr std::size_t version_at = 23;
constexpr std::uint64_t oldest_version = 7100;
constexpr std::uint64_t first_version_with_wide_offsets = 7500;
constexpr double best_deflate_ratio = 1032;
constexpr double centimetres_in_a_metre = 100;

// Counts an array of `count` numbers against the limits, at its unpacked size.
void add_array(std::string_view record, double count, double number_bytes, SceneCost& cost, double& bytes) {
  require_within(file_size_limit, bytes += count * number_bytes);
  if (record == "PolygonVertexIndex") cost.add({.triangles = count / 3});
}

// `type` is the letter of a property or of an array. One that is not needed here gives 0.
double number_of(char type, std::string_view bytes) {
  const auto as = [&](auto value) {
    std::memcpy(&value, bytes.data(), sizeof value);
    return static_cast<double>(value);
  };
  if (type == 'I' || type == 'i') return as(std::int32_t{});
  if (type == 'F' || type == 'f') return as(float{});
  return type == 'D' || type == 'd' ? as(double{}) : 0;
}

std::string unpacked_array(std::string_view packed, std::size_t size, std::string_view record) {
  std::string plain(size, '\0');
  uLongf written = size;
  if (uncompress(reinterpret_cast<Bytef*>(plain.data()), &written, reinterpret_cast<const Bytef*>(packed.data()),
                 packed.size()) != Z_OK ||
      written != size)
    throw InputError(fmt::format("the file is damaged: `{}` cannot be unpacked", record));
  return plain;
}

class BinaryFbx {
 public:
  explicit BinaryFbx(std::string_view bytes) : bytes_(bytes) {}

  FbxObjects check() {
    take(version_at);
    const std::uint64_t version = number(4);
    if (version < oldest_version)
      throw InputError(fmt::format("this is FBX version {}; export it as FBX 2011 or later", version));
    offset_bytes_ = version >= first_version_with_wide_offsets ? 8 : 4;
    while (read_record(1)) {
    }
    objects_.check();
    return std::move(objects_);
  }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > bytes_.size() - at_) throw InputError("the file is cut short or damaged: a record runs past its end");
    return bytes_.substr((at_ += size) - size, size);
  }

  std::uint64_t number(std::size_t size) {
    std::uint64_t value = 0;
    std::memcpy(&value, take(size).data(), size);
    return value;
  }

  // False for the empty record that ends a list.
  bool read_record(int depth) {
    require_within(record_nesting_limit, depth);
    const std::uint64_t end = number(offset_bytes_);
    const std::uint64_t properties = number(offset_bytes_);
    take(offset_bytes_);
    FbxRecord record{take(number(1)), depth};
    if (end == 0) return false;
    for (std::uint64_t i = 0; i < properties; ++i) read_property(record);
    objects_.add(record);
    while (at_ < end && read_record(depth + 1)) {
    }
    if (at_ != end) throw InputError(fmt::format("the file is damaged: a record ends at byte {}, not {}", at_, end));
    return true;
  }

  void read_property(FbxRecord& record) {
    const char type = take(1).front();
    const auto is_one_of = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };
    const std::size_t size = is_one_of("Ccb") ? 1 : is_one_of("Y") ? 2 : is_one_of("IFif") ? 4 : 8;
    if (is_one_of("CYIFDL")) {
      const auto value = static_cast<std::int64_t>(number(size));
      if (type == 'L' && record.ids.size() < 2) record.ids.push_back(value);
      if (record.needs_numbers()) record.numbers.push_back(number_of(type, bytes_.substr(at_ - size, size)));
    } else if (is_one_of("SR")) {
      const std::string_view text = take(number(4));
      if (record.texts.size() < 2) record.texts.push_back(text);
    } else if (is_one_of("bcifdl")) {
      read_array(record, type, size);
    } else {
      throw InputError(fmt::format("the file is damaged: byte {} is no type of property", at_ - 1));
    }
  }

  void read_array(FbxRecord& record, char type, std::size_t size) {
    const std::uint64_t count = number(4);
    const bool is_packed = number(4) != 0;
    record.array_size = static_cast<double>(count);
    add_array(record.name, record.array_size, static_cast<double>(size), cost_, unpacked_bytes_);
    const std::string_view data = take(number(4));
    if (static_cast<double>(count * size) > (is_packed ? best_deflate_ratio : 1) * static_cast<double>(data.size()))
      throw InputError(fmt::format("the file is damaged: `{}` is too short for its {} numbers", record.name, count));
    if (!record.needs_numbers() || count == 0) return;
    const std::string plain = is_packed ? unpacked_array(data, count * size, record.name) : std::string(data);
    for (std::size_t i = 0; i < count; ++i)
      record.numbers.push_back(number_of(type, std::string_view(plain).substr(i * size, size)));
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  std::size_t offset_bytes_ = 4;
  FbxObjects objects_;
  SceneCost cost_;
  double unpacked_bytes_ = 0;
};

// Takes the next word, quoted text, brace or colon off the text. Empty at its end.
std::string_view next_token(std::string_view& text) {
  constexpr std::string_view gaps = " \t\n\f,";
  constexpr std::string_view word_ends = " \t\n\f,{}:;\"";
  const auto skip_to = [&](std::size_t at) { text.remove_prefix(std::min(at, text.size())); };
  for (skip_to(text.find_first_not_of(gaps)); text.starts_with(';'); skip_to(text.find_first_not_of(gaps)))
    skip_to(text.find('\n'));
  const std::size_t size = text.starts_with('"') ? std::min(text.find('"', 1), text.size()) + 1
                                                 : std::max<std::size_t>(1, text.find_first_of(word_ends));
  const std::string_view token = text.substr(0, size);
  skip_to(size);
  return token;
}

void add_token(std::string_view token, FbxRecord& record) {
  if (token.starts_with('"') && record.texts.size() < 2) record.texts.push_back(trimmed(token, "\""));
  if (const std::optional<double> number = record.needs_numbers() ? parse_number(token) : std::nullopt)
    record.numbers.push_back(*number);
  std::int64_t id = 0;
  if (record.ids.size() < 2 && std::from_chars(token.data(), token.data() + token.size(), id).ec == std::errc())
    record.ids.push_back(id);
}

FbxObjects check_text_fbx(std::string_view text) {
  FbxObjects objects;
  SceneCost cost;
  double unpacked_bytes = 0;
  int depth = 0;
  FbxRecord record;
  std::string_view before;
  for (std::string_view token; !(token = next_token(text)).empty(); before = token) {
    // An array's numbers follow `a:`, and are still its own.
    if (token == ":" && before != "a") objects.add(std::exchange(record, {before, depth + 1}));
    if (token == "{") require_within(record_nesting_limit, ++depth);
    if (token == "}") --depth;
    if (token.starts_with('*')) {
      record.array_size = std::abs(parse_number(token.substr(1)).value_or(0));
      add_array(record.name, record.array_size, 4, cost, unpacked_bytes);
    }
    add_token(token, record);
  }
  if (record.name.empty()) throw InputError("this is not an FBX file");
  if (depth > 0) throw InputError("the file is cut short: a `{` is never closed");
  objects.add(record);
  objects.check();
  return objects;
}

// Gives null if Assimp cannot read the file with its skins.
std::shared_ptr<const aiScene> read_with_skins(std::string_view bytes, const FbxObjects& objects) {
  try {
    return objects.has_broken_skin() ? nullptr : read_with_assimp(bytes, "fbx", true);
  } catch (const InputError&) {
    return nullptr;
  }
}

FileAxes axes_of(const aiScene& file) {
  std::int32_t axis = 1;
  std::int32_t sign = 1;
  float centimetres = 1;
  if (file.mMetaData != nullptr) {
    file.mMetaData->Get("UpAxis", axis);
    file.mMetaData->Get("UpAxisSign", sign);
    file.mMetaData->Get("UnitScaleFactor", centimetres);
  }
  const Vec3 along = axis == 0 ? Vec3{1, 0, 0} : axis == 2 ? Vec3{0, 0, 1} : up(1);
  // Converts through decimal text, so that the float nearest to 2.54 becomes exactly the double 2.54.
  const double exact = parse_number(fmt::format("{}", centimetres)).value_or(0);
  return {exact / centimetres_in_a_metre, sign < 0 ? -along : along};
}

}  // namespace

Scene import_fbx(const LevelSource& source) {
  const bool is_binary = source.bytes.starts_with("Kaydara FBX Binary");
  std::string bytes = is_binary ? source.bytes : decode_text(source.bytes);
  const FbxObjects objects = is_binary ? BinaryFbx(bytes).check() : check_text_fbx(bytes);
  const FbxLabels labels = objects.label_namesakes(bytes);
  const std::shared_ptr<const aiScene> whole = read_with_skins(bytes, objects);
  const std::shared_ptr<const aiScene> file = whole ? whole : read_with_assimp(bytes, "fbx", false);
  Scene scene = scene_of(*file, axes_of(*file), objects.motion(), source);
  restore_names(labels, scene);
  if (!whole) {
    scene.doubts.push_back({.message = "the file's skins cannot be read, so its meshes may stand "
                                       "elsewhere in the game; export it without them, or as glTF",
                            .kind = DoubtKind::Ambiguous});
  }
  return scene;
}

}  // namespace levelproof
