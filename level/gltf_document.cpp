#include "level/gltf_document.h"

#include <fmt/core.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "level/room_graph_json.h"
#include "level/text.h"

namespace levelproof {
namespace {

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
constexpr int deepest_json = 200;
// An accessor with no buffer view takes no room in the file, so its count needs a limit of its own.
constexpr std::size_t most_unbacked_elements = 50'000'000;

// Extensions that are read, and families of them that change only how things look.
constexpr std::array<std::string_view, 9> harmless_extensions{
    "KHR_lights_punctual", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
    "KHR_materials_",      "KHR_texture_",          "EXT_texture_",
    "MSFT_texture_",       "EXT_lights_",           "KHR_xmp"};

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
  std::string_view rest;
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
  return {bytes.substr(json_start, json_size), rest.size() > chunk_header_bytes ? rest : std::string_view{}};
}

std::string join_glb(std::string json, std::string_view rest) {
  json.append((4 - json.size() % 4) % 4, ' ');
  std::string bytes = "glTF";
  append_u32(bytes, 2);
  append_u32(bytes, glb_header_bytes + chunk_header_bytes + json.size() + rest.size());
  append_u32(bytes, json.size());
  return bytes.append("JSON").append(json).append(rest);
}

nlohmann::json parse_json(std::string_view text) {
  const auto limit_depth = [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) {
    if (depth > deepest_json) throw InputError("the JSON is nested too deeply");
    return true;
  };
  try {
    return nlohmann::json::parse(text, limit_depth);
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) throw InputError("the file is cut short: its JSON does not end");
    throw InputError(fmt::format("this is not glTF: invalid JSON at byte {}", error.byte));
  } catch (const nlohmann::json::exception&) {
    throw InputError("the JSON holds a number that is out of range");
  }
}

void refuse_unknown_extensions(const nlohmann::json& document) {
  for (const nlohmann::json& entry : document.value("extensionsRequired", nlohmann::json::array())) {
    const std::string name = entry.is_string() ? entry.get<std::string>() : entry.dump();
    if (std::ranges::none_of(harmless_extensions, [&](std::string_view known) { return name.starts_with(known); })) {
      throw InputError(fmt::format("it requires the extension {}, which is not supported; export without it", name));
    }
  }
}

// An editor that keeps only flat properties can hold the graph as text.
std::string take_room_graph(nlohmann::json& document) {
  const nlohmann::json chosen = document.value("scene", nlohmann::json());
  const nlohmann::json::json_pointer extras(
      fmt::format("/scenes/{}/extras", chosen.is_number_unsigned() ? chosen.get<std::uint32_t>() : 0));
  if (!document.contains(extras / room_graph_key)) return "";
  const nlohmann::json graph = std::move(document[extras][room_graph_key]);
  document[extras].erase(room_graph_key);
  return (graph.is_string() ? naming_source(room_graph_key, [&] { return parse_json(graph.get<std::string>()); })
                            : graph)
      .dump();
}

// Images are dropped before tinygltf sees them, so that a missing or undecodable one cannot fail the load.
std::string json_for_tinygltf(std::string_view text, std::string& room_graph) {
  nlohmann::json document = parse_json(text);
  if (!document.is_object() || !document.contains("asset")) throw InputError("this is not glTF: it has no `asset`");
  refuse_unknown_extensions(document);
  room_graph = take_room_graph(document);
  document.erase("images");
  document.erase("textures");
  return document.dump();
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
  const std::vector<unsigned char>& data = gltf_item(model.buffers, view.buffer, "buffer").data;
  const auto component = static_cast<std::size_t>(std::max(1, tinygltf::GetComponentSizeInBytes(run.type)));
  const std::size_t element = component * run.width;
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : element;
  if (run.count == 0) return {};
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      run.offset > view.byteLength || element > view.byteLength - run.offset ||
      run.count - 1 > (view.byteLength - run.offset - element) / stride) {
    throw InputError(fmt::format("an accessor runs past the end of buffer view {}", run.view));
  }
  std::vector<double> values;
  values.reserve(run.count * run.width);
  for (std::size_t i = 0; i < run.count; ++i) {
    const unsigned char* first = &data[view.byteOffset + run.offset + i * stride];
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
  std::string chunk;
  if (!binary.empty()) {
    append_u32(chunk, binary.size());
    chunk.append("BIN").append(1, '\0').append(binary);
  }
  return join_glb(std::move(json), chunk);
}

std::string json_text_of(const std::string& bytes) {
  return bytes.starts_with("glTF") ? std::string(split_glb(bytes).json) : decode_text(bytes);
}

tinygltf::Model open_gltf(const std::filesystem::path& file, const std::string& bytes, std::string& room_graph) {
  const std::string folder = file.parent_path().string();
  tinygltf::TinyGLTF loader;
  tinygltf::Model model;
  std::string errors;
  std::string warnings;
  bool loaded = false;
  if (bytes.starts_with("glTF")) {
    const GlbChunks chunks = split_glb(bytes);
    const std::string glb = join_glb(json_for_tinygltf(chunks.json, room_graph), chunks.rest);
    loaded = loader.LoadBinaryFromMemory(&model, &errors, &warnings, reinterpret_cast<const unsigned char*>(glb.data()),
                                         static_cast<unsigned>(glb.size()), folder);
  } else {
    const bool named_glb = lower_case(file.extension().string()) == ".glb";
    if (named_glb && !bytes.starts_with('{')) throw InputError("this is not a GLB file: it does not begin with `glTF`");
    const std::string json = json_for_tinygltf(decode_text(bytes), room_graph);
    loaded =
        loader.LoadASCIIFromString(&model, &errors, &warnings, json.data(), static_cast<unsigned>(json.size()), folder);
  }
  // tinygltf reports a primitive that it had to drop, but still calls the load a success.
  if (!loaded || errors.find("Primitive") != std::string::npos) {
    throw InputError("invalid glTF: " + errors.substr(0, errors.find('\n')));
  }
  return model;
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
  } else if (accessor.count <= most_unbacked_elements) {
    values.resize(accessor.count * width);
  } else {
    throw InputError(fmt::format("accessor {} claims {} elements but has no data", index, accessor.count));
  }
  if (accessor.sparse.isSparse) apply_sparse(model, accessor, width, values);
  return values;
}

}  // namespace levelproof
