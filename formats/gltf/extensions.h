#pragma once

#include <nlohmann/json_fwd.hpp>

namespace levelproof {

// Throws an InputError that names a required extension which is not read, unless it has no bearing on geometry.
void refuse_unknown_extensions(const nlohmann::json& document);

}  // namespace levelproof
