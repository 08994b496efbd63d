// Finds how transparent an image is. Exporters give alpha modes to many materials whose images are wholly opaque.
#pragma once

#include <optional>
#include <string_view>

namespace levelproof {

// From 0 to 1. The most transparent hundredth of the pixels is left out, since it opens no view. Gives nothing for an
// image that is too large, or cannot be decoded.
[[nodiscard]] std::optional<double> least_alpha_in(std::string_view bytes);

}  // namespace levelproof
