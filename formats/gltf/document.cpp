#include "formats/gltf/document.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/json_paths.h"
#include "formats/gltf/numbers.h"
#include "formats/gltf/placement.h"
#include "formats/references.h"
#include "level/lore.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;
using Bytes = std::vector<unsigned char>;

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
constexpr ImportLimit json_nesting_limit{200, "levels of nested JSON"};
// An accessor with no buffer view takes no room in the file, so its count needs a limit of its own.
constexpr std::size_t max_unbacked_elements = 1'000'000;

template <typename Value>
Value load(const void* bytes) {
  Value value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

void append_u32(std::string& bytes, std::size_t value) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift & 0xFFU);
}

struct GlbChunks {
  std::string_view json;
  std::string_view binary;
};

GlbChunks split_glb(std::string_view bytes) {
  constexpr std::size_t json_start = glb_header_bytes + chunk_header_bytes;
  if (bytes.size() < json_start) throw InputError("the file is cut short inside its GLB header");
  if (const auto version = load<std::uint32_t>(&bytes[4]); version != 2) {
    throw InputError(fmt::format("this is GLB version {}, and only version 2 is read", version));
  }
  const std::size_t total = load<std::uint32_t>(&bytes[8]);
  if (total > bytes.size()) {
    throw InputError(fmt::format("the file is cut short: it has {} of its {} bytes", bytes.size(), total));
  }
  const std::size_t json_size = load<std::uint32_t>(&bytes[glb_header_bytes]);
  if (json_start + json_size > total) throw InputError("the JSON chunk runs past the end of the file");
  const std::string_view rest = bytes.substr(json_start + json_size, total - json_start - json_size);
  if (!rest.empty() &&
      (rest.size() < chunk_header_bytes || load<std::uint32_t>(rest.data()) > rest.size() - chunk_header_bytes)) {
    throw InputError("the binary chunk runs past the end of the file");
  }
  const bool has_binary = !rest.empty() && rest.substr(4).starts_with("BIN");
  return {bytes.substr(json_start, json_size),
          has_binary ? rest.substr(chunk_header_bytes, load<std::uint32_t>(rest.data())) : std::string_view{}};
}

Json parse_json(std::string_view text) {
  require_shallow_json(json_nesting_limit, text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw InputError("the file is cut short: its JSON does not end");
    throw InputError(fmt::format("this is not glTF: invalid JSON at byte {}", error.byte));
  } catch (const Json::exception&) {
    throw InputError("the JSON holds a number that is out of range");
  }
}

constexpr std::array read_extensions{
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",  "KHR_animation_pointer", "KHR_collision_shapes",
    "KHR_draco_mesh_compression", "KHR_implicit_shapes",      "KHR_mesh_quantization", "KHR_meshopt_compression",
    "KHR_node_visibility",        "KHR_physics_rigid_bodies", "OMI_collider",          "OMI_physics_body",
    "OMI_physics_shape"};

// Extensions for appearance, audio, behaviour and metadata, by the part of the name after the vendor's prefix.
constexpr std::array harmless_subjects{"audio",         "blend",         "environment_",      "instance_features",
                                       "interactivity", "lightmap",      "lights_",           "link",
                                       "materials_",    "mesh_features", "node_hoverability", "node_selectability",
                                       "packing_",      "personality",   "physics_joint",     "primitive_outline",
                                       "seat",          "single_root",   "spawn_point",       "structural_metadata",
                                       "technique",     "texture_",      "vehicle_",          "xmp"};

bool is_known(std::string_view name) {
  const std::string_view subject = name.substr(name.find('_') + 1);
  return std::ranges::find(read_extensions, name) != read_extensions.end() ||
         std::ranges::any_of(harmless_subjects, [&](std::string_view known) { return subject.starts_with(known); });
}

std::set<std::string> extensions_within(const Json& document, std::initializer_list<const char*> lists) {
  std::vector<const Json*> pending;
  for (const char* list : lists) {
    if (document.contains(list)) pending.push_back(&document[list]);
  }
  std::set<std::string> names;
  while (!pending.empty()) {
    const Json& value = *pending.back();
    pending.pop_back();
    if (!value.is_structured()) continue;
    for (const Json& item : value) pending.push_back(&item);
    if (!value.contains("extensions")) continue;
    for (const auto& entry : value["extensions"].items()) names.insert(entry.key());
  }
  return names;
}

// Throws an InputError that names a required extension which is not supported, unless it cannot affect geometry.
void refuse_unknown_extensions(const Json& document) {
  std::vector<std::string> unknown;
  for (const Json& entry : document.value("extensionsRequired", Json::array())) {
    std::string name = entry.is_string() ? entry.get<std::string>() : entry.dump();
    if (!is_known(name)) unknown.push_back(std::move(name));
  }
  if (unknown.empty()) return;
  // An unknown extension is tolerated if it is attached only to materials, textures or cameras.
  const auto on_appearance = extensions_within(document, {"materials", "textures", "images", "samplers", "cameras"});
  const auto on_geometry =
      extensions_within(document, {"scenes", "nodes", "meshes", "accessors", "bufferViews", "buffers"});
  for (const std::string& name : unknown) {
    if (on_geometry.contains(name) || !on_appearance.contains(name))
      throw InputError(fmt::format("it requires the extension {}, which is not supported; export without it", name));
  }
}

// An optional extension may be left unread, but one for physics may hold walls.
void doubt_unknown_physics(const Json& document, Scene& scene) {
  for (const std::string& name : extensions_within(document, {"nodes"})) {
    const auto has_word = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (is_known(name) || !(has_word("physics") || has_word("rigid_bod") || has_word("colli"))) continue;
    scene.doubts.push_back(
        {.subject = name,
         .message = fmt::format("the file's nodes use {}, which is not read and may say what is solid; export with "
                                "KHR_physics_rigid_bodies or OMI physics, or set import.solid = \"all\"",
                                name),
         .kind = DoubtKind::Ambiguous});
  }
}

// Removes a member from the default scene's extras. An editor with only flat properties may store it as a string.
std::string take_from_scene(Json& document, const char* key) {
  const Json chosen = document.value("scene", Json());
  const Json::json_pointer extras(
      fmt::format("/scenes/{}/extras", chosen.is_number_unsigned() ? chosen.get<std::uint32_t>() : 0));
  if (!document.contains(extras / key)) return "";
  const Json member = std::move(document[extras][key]);
  document[extras].erase(key);
  return (member.is_string() ? with_error_context(key, [&] { return parse_json(member.get<std::string>()); }) : member)
      .dump();
}

// tinygltf refuses indices without a buffer view, which Draco and sparse accessors have, so they get a dummy view.
// Returns the accessors that got one.
std::vector<std::size_t> add_dummy_views(Json& document) {
  std::vector<std::size_t> viewless_accessors;
  Json& accessors = document["accessors"];
  for (std::size_t i = 0; accessors.is_array() && i < accessors.size(); ++i) {
    if (accessors[i].is_object() && accessors[i].emplace("bufferView", 0).second) viewless_accessors.push_back(i);
  }
  return viewless_accessors;
}

// tinygltf drops a channel of KHR_animation_pointer, so one that moves a node is rewritten as a plain channel.
void resolve_animation_pointers(Json& document) {
  const Json::json_pointer place("/extensions/KHR_animation_pointer/pointer");
  for (Json* target : values_at(document, "animations/*/channels/*/target")) {
    if (!target->is_object() || !target->contains(place) || !(*target)[place].is_string()) continue;
    const std::string pointer = (*target)[place];
    const std::vector<std::string_view> words = split(pointer, "/");
    const double node = words.size() >= 3 && words[0] == "nodes" ? parse_number(words[1]).value_or(-1) : -1;
    if (node >= 0 && node < instance_limit.most) *target = {{"node", static_cast<int>(node)}, {"path", words[2]}};
  }
}

// tinygltf drops an empty object, but an empty `motion` is a dynamic body.
void fill_empty_motions(Json& document) {
  for (Json* motion : values_at(document, "nodes/*/extensions/KHR_physics_rigid_bodies/motion")) {
    if (motion->is_object()) motion->emplace("isKinematic", false);
  }
}

// tinygltf gets no images and no buffers, so it opens no file, and a missing image cannot fail the load.
tinygltf::Model model_of(Json document) {
  for (const char* list : {"images", "textures", "buffers"}) document.erase(list);
  require_within(instance_limit, static_cast<double>(document["nodes"].size()));
  resolve_animation_pointers(document);
  fill_empty_motions(document);
  const std::vector<std::size_t> viewless_accessors = add_dummy_views(document);
  const std::string json = document.dump();
  document = {};
  tinygltf::Model model;
  std::string errors;
  std::string warnings;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &errors, &warnings, json.data(),
                                                               static_cast<unsigned>(json.size()), "");
  // tinygltf reports a primitive that it had to drop, but still calls the load a success.
  if (!loaded || errors.find("Primitive") != std::string::npos) {
    throw InputError("invalid glTF: " + errors.substr(0, errors.find('\n')));
  }
  for (const std::size_t accessor : viewless_accessors) model.accessors.at(accessor).bufferView = -1;
  return model;
}

void require_whole(std::uintmax_t present, std::size_t size) {
  if (present < size) throw InputError(fmt::format("it is cut short: it has {} of its {} bytes", present, size));
}

// tinygltf knows only a few media types, and the type means nothing here.
Bytes bytes_in_uri(const std::string& uri, std::size_t size) {
  constexpr std::string_view mark = ";base64,";
  const std::size_t start = uri.find(mark);
  Bytes bytes;
  std::string type;
  if (start == std::string::npos ||
      !tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream" + uri.substr(start), 0, false))
    throw InputError("its data URI is not base64");
  require_whole(bytes.size(), size);
  bytes.resize(size);
  return bytes;
}

Bytes bytes_in_file(const std::filesystem::path& file, std::size_t size) {
  std::error_code error;
  const std::uintmax_t present = std::filesystem::file_size(file, error);
  if (error) throw InputError("no such file");
  require_whole(present, size);
  Bytes bytes(size);
  if (!std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    throw InputError("the file cannot be read");
  return bytes;
}

bool is_fallback(const Json& buffer) {
  return std::ranges::any_of(meshopt_extensions, [&](const char* name) {
    const Json::json_pointer flag(fmt::format("/extensions/{}/fallback", name));
    return buffer.contains(flag) && buffer[flag] == true;
  });
}

// `chunk` is the buffer's data if it has no URI.
Bytes read_buffer(const Json& buffer, std::size_t index, std::string_view chunk, const LevelSource& source) {
  const auto size = buffer["byteLength"].get<std::size_t>();
  const std::string name = fmt::format("buffer {}", index);
  if (is_fallback(buffer)) return {};
  if (!buffer.contains("uri") || !buffer["uri"].is_string()) {
    if (chunk.empty()) return {};
    with_error_context(name, [&] { require_whole(chunk.size(), size); });
    return {chunk.data(), chunk.data() + size};
  }
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (uri.starts_with("data:")) return with_error_context(name, [&] { return bytes_in_uri(uri, size); });
  const std::filesystem::path file = referenced_file(source.file, path_in_uri(uri), source.rules);
  return with_error_context(fmt::format("{}, {}", name, path_in_uri(uri)), [&] { return bytes_in_file(file, size); });
}

// Loads the document's `buffers` from a GLB's binary chunk, a data URI, or a file that the level may refer to. A
// meshopt fallback buffer, which is only a placeholder, stays empty.
std::vector<tinygltf::Buffer> read_buffers(const Json& list, std::string_view binary_chunk, const LevelSource& source) {
  if (!list.is_array()) return {};
  double total = 0;
  for (const Json& buffer : list) {
    if (!buffer.contains("byteLength") || !buffer["byteLength"].is_number_unsigned())
      throw InputError("invalid glTF: a buffer has no `byteLength`");
    require_within(file_size_limit, total += buffer["byteLength"].get<double>());
  }
  std::vector<tinygltf::Buffer> buffers(list.size());
  for (std::size_t i = 0; i < list.size(); ++i)
    buffers[i].data = read_buffer(list[i], i, i == 0 ? binary_chunk : std::string_view{}, source);
  return buffers;
}

double read_component(const unsigned char* bytes, int type, bool normalized) {
  const auto scaled = [&](auto value) {
    return normalized ? std::max(-1.0, static_cast<double>(value) / std::numeric_limits<decltype(value)>::max())
                      : value;
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return scaled(load<std::int8_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return scaled(load<std::uint8_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return scaled(load<std::int16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return scaled(load<std::uint16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return load<std::uint32_t>(bytes);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return load<float>(bytes);
    default:
      throw InputError(fmt::format("component type {} is not part of glTF", type));
  }
}

struct ElementRun {
  int view;
  std::size_t offset;
  std::size_t count;
  int width;
  int type;
  bool normalized;
};

std::vector<double> read_run(const tinygltf::Model& model, const ElementRun& run) {
  const tinygltf::BufferView& view = gltf_item(model.bufferViews, run.view, "buffer view");
  const std::span<const unsigned char> data = bytes_of(model, view.buffer, view.byteOffset, view.byteLength);
  const auto component = static_cast<std::size_t>(std::max(1, tinygltf::GetComponentSizeInBytes(run.type)));
  const std::size_t element = component * run.width;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : element;
  if (run.count == 0) return {};
  if (run.offset > view.byteLength || element > view.byteLength - run.offset ||
      run.count - 1 > (view.byteLength - run.offset - element) / stride) {
    throw InputError(fmt::format("an accessor runs past the end of buffer view {}", run.view));
  }
  std::vector<double> values;
  values.reserve(run.count * run.width);
  for (std::size_t i = 0; i < run.count; ++i) {
    const unsigned char* first = &data[run.offset + i * stride];
    for (int c = 0; c < run.width; ++c)
      values.push_back(read_component(first + c * component, run.type, run.normalized));
  }
  return values;
}

void apply_sparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, int width,
                  std::vector<double>& values) {
  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const std::vector<double> indices =
      read_run(model, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count, 1,
                       sparse.indices.componentType, false});
  const std::vector<double> changed =
      read_run(model, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset), count, width,
                       accessor.componentType, accessor.normalized});
  for (std::size_t i = 0; i < count; ++i) {
    if (!(indices[i] >= 0 && indices[i] < static_cast<double>(accessor.count))) {
      throw InputError("a sparse accessor has an index that is out of range");
    }
    std::copy_n(&changed[i * width], width, &values[static_cast<std::size_t>(indices[i]) * width]);
  }
}

}  // namespace

std::string make_glb(std::string json, std::string_view binary) {
  json.append((4 - json.size() % 4) % 4, ' ');
  const std::size_t binary_chunk_bytes = binary.empty() ? 0 : chunk_header_bytes + binary.size();
  std::string bytes = "glTF";
  append_u32(bytes, 2);
  append_u32(bytes, glb_header_bytes + chunk_header_bytes + json.size() + binary_chunk_bytes);
  append_u32(bytes, json.size());
  bytes.append("JSON").append(json);
  if (binary.empty()) return bytes;
  append_u32(bytes, binary.size());
  bytes.append("BIN").append(1, '\0').append(binary);
  return bytes;
}

std::string json_text_of(const std::string& bytes) {
  return bytes.starts_with("glTF") ? std::string(split_glb(bytes).json) : decode_text(bytes);
}

tinygltf::Model open_gltf(const LevelSource& source, Scene& scene) {
  const bool is_glb = source.bytes.starts_with("glTF");
  if (!is_glb && lower_case(source.file.extension().string()) == ".glb" && !source.bytes.starts_with('{'))
    throw InputError("this is not a GLB file: it does not begin with `glTF`");
  Json document = parse_json(json_text_of(source.bytes));
  if (!document.is_object() || !document.contains("asset")) throw InputError("this is not glTF: it has no `asset`");
  refuse_unknown_extensions(document);
  require_numbers(document);
  if (source.rules.solid == Solidity::Auto) doubt_unknown_physics(document, scene);
  scene.room_graph = take_from_scene(document, room_graph_key);
  scene.lore = take_from_scene(document, lore_key);
  const Json buffers = std::move(document["buffers"]);
  tinygltf::Model model = model_of(std::move(document));
  (void)cost_of(model, placed_nodes(model));
  model.buffers = read_buffers(buffers, is_glb ? split_glb(source.bytes).binary : std::string_view{}, source);
  unpack_meshopt(model);
  unpack_draco(model);
  return model;
}

std::span<const unsigned char> bytes_of(const tinygltf::Model& model, int buffer, std::size_t offset,
                                        std::size_t size) {
  const std::vector<unsigned char>& data = gltf_item(model.buffers, buffer, "buffer").data;
  if (data.empty()) throw InputError(fmt::format("buffer {} is used but has no data", buffer));
  if (offset > data.size() || size > data.size() - offset)
    throw InputError(fmt::format("a buffer view runs past the end of buffer {}", buffer));
  return std::span(data).subspan(offset, size);
}

std::vector<double> read_accessor(const tinygltf::Model& model, int index, int width) {
  const tinygltf::Accessor& accessor = gltf_item(model.accessors, index, "accessor");
  if (tinygltf::GetNumComponentsInType(accessor.type) != width) {
    throw InputError(fmt::format("accessor {} must have {} components per element", index, width));
  }
  std::vector<double> values;
  if (accessor.bufferView >= 0) {
    values = read_run(model, {accessor.bufferView, accessor.byteOffset, accessor.count, width, accessor.componentType,
                              accessor.normalized});
  } else if (accessor.count <= max_unbacked_elements) {
    values.resize(accessor.count * width);
  } else {
    throw InputError(fmt::format("accessor {} claims {} elements but has no data", index, accessor.count));
  }
  if (accessor.sparse.isSparse) apply_sparse(model, accessor, width, values);
  return values;
}

}  // namespace levelproof
