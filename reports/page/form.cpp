#include "reports/page/form.h"

#include <zlib.h>

#include <stdexcept>

#include "core/base64.h"

namespace levelproof {
namespace {

// Higher levels take several times as long, and save a tenth.
constexpr int compression_level = 4;

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(text.data()), text.size(),
                compression_level) != Z_OK)
    throw std::runtime_error("the data of a page could not be compressed");
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string packed_for_page(const std::string& json) { return base64(deflated(json)); }

std::string filled_template(std::string_view form, const std::map<std::string_view, std::string_view>& values) {
  std::string text;
  for (std::size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const std::size_t close = form.find("}}", open);
    text.append(form.substr(0, open)).append(values.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return text.append(form);
}

}  // namespace levelproof
