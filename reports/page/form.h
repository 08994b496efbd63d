// Assembles an HTML page from its template, its scripts and its data.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace levelproof {

// Deflates the JSON and encodes it in base64 for web/unpack.js, so no name in it can close the element that holds it.
[[nodiscard]] std::string packed_for_page(const std::string& json);

// Puts each value in place of its {{NAME}}. The values themselves are not searched.
[[nodiscard]] std::string filled_template(std::string_view form,
                                          const std::map<std::string_view, std::string_view>& values);

}  // namespace levelproof
