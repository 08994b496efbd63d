// Puts a page together from its form, its scripts and its data.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace levelproof {

// Deflated and in base64, as reports/page/web/unpack.js reads it. No name in it can end the element that holds it.
[[nodiscard]] std::string packed_for_page(const std::string& json);

// Puts each value in place of its {{NAME}}. The values themselves are not searched.
[[nodiscard]] std::string filled_form(std::string_view form,
                                      const std::map<std::string_view, std::string_view>& values);

}  // namespace levelproof
