#pragma once

#include <string>

namespace levelproof {

// What `generate --list` prints: the one kind, or every kind and stage if it is empty. Throws InputError.
[[nodiscard]] std::string listing_of(const std::string& kind, bool as_json);

}  // namespace levelproof
