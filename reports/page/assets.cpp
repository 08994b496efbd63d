#include "reports/page/assets.h"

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

}  // namespace

PageAssets page_assets() {
  return {embedded_text(form),  embedded_text(style),        embedded_text(script),       embedded_text(script_sha256),
          embedded_text(three), embedded_text(three_sha256), embedded_text(three_licence)};
}

}  // namespace levelproof
