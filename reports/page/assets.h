// The fixed parts of report.html, which cmake/ReportPage.cmake puts into the program.
#pragma once

#include <span>
#include <string_view>

namespace levelproof {

struct PageAssets {
  std::string_view form;
  std::string_view style;
  std::string_view script;
  std::string_view script_sha256;  // 32 bytes
  std::string_view three;
  std::string_view three_sha256;
  std::string_view three_licence;
};

[[nodiscard]] PageAssets page_assets();

// Of a file that is built into the program.
inline std::string_view embedded_text(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace levelproof
