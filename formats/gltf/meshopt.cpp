#include <fmt/core.h>
#include <meshoptimizer.h>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/meshopt_vertices.h"

namespace levelproof {
namespace {

constexpr std::size_t widest_vertex = 256;
// At best, one control byte stands for four bytes of each of 256 vertices.
constexpr double best_ratio = 1024;

struct PackedView {
  int view;
  std::span<const unsigned char> bytes;
  std::size_t count;
  std::size_t stride;
  std::string mode;
  std::string filter;
};

PackedView packed_view(const tinygltf::Model& model, int view, const tinygltf::Value& settings) {
  const auto number = [&](const char* key, int otherwise = -1) {
    const int value = index_in(settings, key).value_or(otherwise);
    if (value < 0) throw InputError(fmt::format("`{}` is missing or beyond the limit", key));
    return value;
  };
  const auto word = [&](const char* key) {
    return member(settings, key).IsString() ? member(settings, key).Get<std::string>() : "NONE";
  };
  return {.view = view,
          .bytes = bytes_of(model, number("buffer"), number("byteOffset", 0), number("byteLength")),
          .count = static_cast<std::size_t>(number("count")),
          .stride = static_cast<std::size_t>(number("byteStride")),
          .mode = word("mode"),
          .filter = word("filter")};
}

// The library asserts these, and does not check them.
bool fits_its_mode(const PackedView& packed) {
  const std::size_t stride = packed.stride;
  if (packed.mode == "TRIANGLES" || packed.mode == "INDICES")
    return (stride == 2 || stride == 4) && packed.filter == "NONE" &&
           (packed.mode == "INDICES" || packed.count % 3 == 0);
  if (packed.mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > widest_vertex) return false;
  if (packed.filter == "OCTAHEDRAL" || packed.filter == "COLOR") return stride <= 8;
  return packed.filter == "QUATERNION" ? stride == 8 : packed.filter == "NONE" || packed.filter == "EXPONENTIAL";
}

bool decode(const PackedView& packed, std::span<unsigned char> plain) {
  if (packed.mode == "ATTRIBUTES" && is_meshopt_version_1(packed.bytes))
    return decode_meshopt_version_1(packed.bytes, packed.stride, plain);
  int (*decoder)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = meshopt_decodeVertexBuffer;
  if (packed.mode == "TRIANGLES") decoder = meshopt_decodeIndexBuffer;
  if (packed.mode == "INDICES") decoder = meshopt_decodeIndexSequence;
  return decoder(plain.data(), packed.count, packed.stride, packed.bytes.data(), packed.bytes.size()) == 0;
}

std::vector<unsigned char> unpacked(const PackedView& packed) {
  if (!fits_its_mode(packed)) {
    throw InputError(fmt::format("the mode {} and the filter {} do not go with {} elements of {} bytes", packed.mode,
                                 packed.filter, packed.count, packed.stride));
  }
  if (static_cast<double>(packed.count * packed.stride) > best_ratio * static_cast<double>(packed.bytes.size()))
    throw InputError(fmt::format("{} bytes cannot hold {} elements", packed.bytes.size(), packed.count));
  std::vector<unsigned char> plain(packed.count * packed.stride);
  if (plain.empty() || !decode(packed, plain)) throw InputError("it is damaged or cut short");
  if (packed.filter == "OCTAHEDRAL") meshopt_decodeFilterOct(plain.data(), packed.count, packed.stride);
  if (packed.filter == "QUATERNION") meshopt_decodeFilterQuat(plain.data(), packed.count, packed.stride);
  if (packed.filter == "EXPONENTIAL") meshopt_decodeFilterExp(plain.data(), packed.count, packed.stride);
  if (packed.filter == "COLOR") decode_meshopt_colours(plain, packed.stride);
  return plain;
}

std::string label_of(int view) { return fmt::format("the meshopt data of buffer view {}", view); }

}  // namespace

void unpack_meshopt(tinygltf::Model& model) {
  std::vector<PackedView> views;
  double total = 0;
  for (int view = 0; view < std::ssize(model.bufferViews); ++view) {
    for (const char* name : meshopt_extensions) {
      const tinygltf::Value& settings = extension(model.bufferViews[view].extensions, name);
      if (!settings.IsObject()) continue;
      views.push_back(naming_source(label_of(view), [&] { return packed_view(model, view, settings); }));
      require_within(file_size_limit, total += static_cast<double>(views.back().count * views.back().stride));
    }
  }
  std::vector<tinygltf::Buffer> buffers(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    buffers[i].data = naming_source(label_of(views[i].view), [&] { return unpacked(views[i]); });
    tinygltf::BufferView& view = model.bufferViews[views[i].view];
    view.buffer = static_cast<int>(model.buffers.size() + i);
    view.byteOffset = 0;
    view.byteLength = buffers[i].data.size();
  }
  std::ranges::move(buffers, std::back_inserter(model.buffers));
}

}  // namespace levelproof
