// Escapes users' text for each report format. Control characters and broken UTF-8 are spelled out as in the terminal,
// so every result is one line of valid UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace levelproof {

// For the content or the attributes of HTML.
[[nodiscard]] std::string xml_text(std::string_view text);
// For a paragraph, a heading, an item of a list or a cell of a table.
[[nodiscard]] std::string markdown_text(std::string_view text);
// One field, by RFC 4180. What a spreadsheet would take for a formula gets an apostrophe before it.
[[nodiscard]] std::string csv_text(std::string_view text);

// At most `max_bytes` of the text, cut between characters, with "..." after them if there were more.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t max_bytes);

}  // namespace levelproof
