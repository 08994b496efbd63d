// Converts the values of single command-line options. The parsers throw InputError.
#pragma once

#include "app/options/options.h"

namespace levelproof {

[[nodiscard]] Vec3 parse_point(const std::string& text, std::string_view option);
[[nodiscard]] Frame frame_of(const Options& options);
// Formats a generator's rule as --set takes it.
[[nodiscard]] std::string rule_setting(const std::string& kind, const std::string& rule, const std::string& value);

}  // namespace levelproof
