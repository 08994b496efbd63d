#include "core/base64.h"

#include <boost/beast/core/detail/base64.hpp>

#include "core/text.h"

namespace levelproof {

namespace codec = boost::beast::detail::base64;

std::string base64(std::string_view bytes) {
  std::string text(codec::encoded_size(bytes.size()), '=');
  codec::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::vector<std::uint8_t> from_base64(std::string text) {
  std::erase_if(text, [](char letter) { return std::string_view(" \t\r\n=").find(letter) != std::string_view::npos; });
  std::vector<std::uint8_t> bytes(text.size());
  const auto [written, read] = codec::decode(bytes.data(), text.data(), text.size());
  if (read < text.size())
    throw InputError("its data has '" + printable(text.substr(read, 1)) + "', which is not base64");
  bytes.resize(written);
  return bytes;
}

}  // namespace levelproof
