// The fixed parts of report.html, which cmake/ReportPage.cmake puts into the program.
#pragma once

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

}  // namespace levelproof
