// Decodes EXT_meshopt_compression and KHR_meshopt_compression. Debian 12's meshoptimizer lacks the version 1 vertex
// codec and the COLOR filter, so they are implemented here, after appendices A and B of the KHR specification.
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/compression.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"

namespace levelproof {
namespace {

constexpr std::size_t widest_vertex = 256;
// At best, one control byte stands for four bytes of each of 256 vertices.
constexpr double best_ratio = 1024;

constexpr unsigned char version_1_header = 0xA1;
constexpr std::size_t min_tail_bytes = 24;
constexpr std::size_t block_bytes = 8192;
constexpr std::size_t max_block_vertices = 256;
constexpr std::size_t group_size = 16;
constexpr std::size_t channel_bytes = 4;
// Indexed by a byte's control mode (0 or 1) plus its group's header.
constexpr std::array<unsigned, 5> bits_of_a_delta{0, 1, 2, 4, 8};
constexpr unsigned all_zero = 2;
constexpr unsigned verbatim = 3;

// A byte reader that gives zeros past the end, so that one bounds check after each block is enough.
class PackedBytes {
 public:
  explicit PackedBytes(std::span<const unsigned char> bytes) : bytes_(bytes) {}

  // Skips `count` bytes, and returns where they begin.
  std::size_t take(std::size_t count) { return (used_ += count) - count; }
  [[nodiscard]] unsigned at(std::size_t index) const { return index < bytes_.size() ? bytes_[index] : 0; }
  [[nodiscard]] unsigned two_bits(std::size_t start, std::size_t index) const {
    return at(start + index / 4) >> (index % 4 * 2) & 3U;
  }
  [[nodiscard]] std::ptrdiff_t left() const { return std::ssize(bytes_) - static_cast<std::ptrdiff_t>(used_); }

 private:
  std::span<const unsigned char> bytes_;
  std::size_t used_ = 0;
};

using Deltas = std::array<unsigned char, max_block_vertices>;

// A delta with all its bits set stands for a whole byte that follows the group.
void read_group(PackedBytes& packed, unsigned bits, unsigned char* deltas) {
  const std::size_t start = packed.take(group_size * bits / 8);
  const unsigned mask = (1U << bits) - 1;
  for (unsigned i = 0; i < group_size && bits > 0; ++i) {
    const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const unsigned delta = packed.at(start + i * bits / 8) >> shift & mask;
    deltas[i] = static_cast<unsigned char>(delta == mask && bits < 8 ? packed.at(packed.take(1)) : delta);
  }
}

// One byte of each vertex of a block.
Deltas read_deltas(PackedBytes& packed, unsigned control, std::size_t count) {
  Deltas deltas{};
  if (control == verbatim) std::generate_n(deltas.begin(), count, [&] { return packed.at(packed.take(1)); });
  if (control == verbatim || control == all_zero) return deltas;
  const std::size_t groups = (count + group_size - 1) / group_size;
  const std::size_t headers = packed.take((groups + 3) / 4);
  for (std::size_t group = 0; group < groups; ++group)
    read_group(packed, bits_of_a_delta.at(control + packed.two_bits(headers, group)), &deltas.at(group * group_size));
  return deltas;
}

// Adds zigzag deltas in lanes of 8 or 16 bits.
std::uint32_t advanced(std::uint32_t before, std::uint32_t deltas, unsigned lane_bits) {
  const std::uint32_t mask = (1U << lane_bits) - 1;
  std::uint32_t after = 0;
  for (unsigned shift = 0; shift < 32; shift += lane_bits) {
    const std::uint32_t zigzag = deltas >> shift & mask;
    after |= (((before >> shift) + ((zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U)) & mask) << shift;
  }
  return after;
}

// Turns one channel's deltas into values, in place.
bool accumulate(std::span<unsigned char> plain, std::size_t stride, const unsigned char* baseline, unsigned mode) {
  const bool is_xor = (mode & 15U) == 2;
  if (mode > 1 && !is_xor) return false;
  std::uint32_t value = 0;
  std::memcpy(&value, baseline, channel_bytes);
  for (std::size_t at = 0; at < plain.size(); at += stride) {
    std::uint32_t delta = 0;
    std::memcpy(&delta, &plain[at], channel_bytes);
    value = is_xor ? value ^ std::rotr(delta, static_cast<int>(mode >> 4U)) : advanced(value, delta, 8U << mode);
    std::memcpy(&plain[at], &value, channel_bytes);
  }
  return true;
}

template <typename Part>
void decode_colour(unsigned char* bytes) {
  std::array<Part, 4> parts{};
  std::memcpy(parts.data(), bytes, sizeof parts);
  // The highest bit of alpha says how many bits each part has.
  const unsigned full = std::bit_ceil(std::max(2U, parts[3] + 1U)) - 1;
  const unsigned alpha = parts[3] & full >> 1U;
  const double luma = parts[0];
  const double orange = static_cast<std::make_signed_t<Part>>(parts[1]);
  const double green = static_cast<std::make_signed_t<Part>>(parts[2]);
  const std::array rgba{luma + orange - green, luma + green, luma - orange - green, 2.0 * alpha + (alpha & 1U)};
  std::ranges::transform(rgba, parts.begin(), [&](double value) {
    return static_cast<Part>(std::lround(std::clamp(value / full, 0.0, 1.0) * std::numeric_limits<Part>::max()));
  });
  std::memcpy(bytes, parts.data(), sizeof parts);
}

// Fills `plain` with vertices of `stride` bytes, a multiple of 4 up to 256. Returns false if the data is damaged.
bool decode_meshopt_version_1(std::span<const unsigned char> packed, std::size_t stride,
                              std::span<unsigned char> plain) {
  const std::size_t channels = stride / channel_bytes;
  const std::size_t padded_tail = std::max(min_tail_bytes, stride + channels);
  if (packed.size() <= padded_tail) return false;
  PackedBytes blocks(packed.subspan(1, packed.size() - 1 - padded_tail));
  const std::size_t vertices = plain.size() / stride;
  const std::size_t per_block = std::min(block_bytes / stride / group_size * group_size, max_block_vertices);
  for (std::size_t first = 0; first < vertices && blocks.left() >= 0; first += per_block) {
    const std::size_t count = std::min(per_block, vertices - first);
    const std::size_t controls = blocks.take(channels);
    for (std::size_t byte = 0; byte < stride; ++byte) {
      const Deltas deltas = read_deltas(blocks, blocks.two_bits(controls, byte), count);
      for (std::size_t i = 0; i < count; ++i) plain[(first + i) * stride + byte] = deltas[i];
    }
  }
  if (blocks.left() != 0) return false;
  const std::span<const unsigned char> tail = packed.last(stride + channels);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const std::size_t at = channel * channel_bytes;
    if (!accumulate(plain.subspan(at), stride, &tail[at], tail[stride + channel])) return false;
  }
  return true;
}

// The COLOR filter: converts YCoCg to RGBA. The stride is 4 or 8.
void decode_meshopt_colours(std::span<unsigned char> colours, std::size_t stride) {
  const auto decode = stride == 4 ? decode_colour<std::uint8_t> : decode_colour<std::uint16_t>;
  for (std::size_t at = 0; at < colours.size(); at += stride) decode(&colours[at]);
}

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

// meshoptimizer only asserts these conditions, so they must be checked here.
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
  if (packed.mode == "ATTRIBUTES" && !packed.bytes.empty() && packed.bytes.front() == version_1_header)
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
      views.push_back(with_error_context(label_of(view), [&] { return packed_view(model, view, settings); }));
      require_within(file_size_limit, total += static_cast<double>(views.back().count * views.back().stride));
    }
  }
  std::vector<tinygltf::Buffer> buffers(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    buffers[i].data = with_error_context(label_of(views[i].view), [&] { return unpacked(views[i]); });
    tinygltf::BufferView& view = model.bufferViews[views[i].view];
    view.buffer = static_cast<int>(model.buffers.size() + i);
    view.byteOffset = 0;
    view.byteLength = buffers[i].data.size();
  }
  std::ranges::move(buffers, std::back_inserter(model.buffers));
}

}  // namespace levelproof
