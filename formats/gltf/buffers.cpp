#include "formats/gltf/buffers.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/references.h"

namespace levelproof {
namespace {

using Json = nlohmann::json;
using Bytes = std::vector<unsigned char>;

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
    naming_source(name, [&] { require_whole(chunk.size(), size); });
    return {chunk.data(), chunk.data() + size};
  }
  const auto& uri = buffer["uri"].get_ref<const std::string&>();
  if (uri.starts_with("data:")) return naming_source(name, [&] { return bytes_in_uri(uri, size); });
  const std::filesystem::path file = referenced_file(source.file, path_in_uri(uri), source.rules);
  return naming_source(fmt::format("{}, {}", name, path_in_uri(uri)), [&] { return bytes_in_file(file, size); });
}

}  // namespace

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

}  // namespace levelproof
