#include "reports/page_assets.h"

#include <span>

namespace levelproof {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): only the compiler knows their sizes.
constexpr unsigned char form[] = {
#include "page_form.inc"
};
constexpr unsigned char style[] = {
#include "page_style.inc"
};
constexpr unsigned char script[] = {
#include "page_script.inc"
};
constexpr unsigned char script_sha256[] = {
#include "page_script_sha256.inc"
};
constexpr unsigned char three[] = {
#include "page_three.inc"
};
constexpr unsigned char three_sha256[] = {
#include "page_three_sha256.inc"
};
constexpr unsigned char three_licence[] = {
#include "page_three_licence.inc"
};
// NOLINTEND(modernize-avoid-c-arrays)

std::string_view text_of(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

PageAssets page_assets() {
  return {text_of(form),  text_of(style),        text_of(script),       text_of(script_sha256),
          text_of(three), text_of(three_sha256), text_of(three_licence)};
}

}  // namespace levelproof
