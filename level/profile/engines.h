// Embeds the built-in profiles, one for each game engine.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace levelproof {

// The text of each file in profiles/, by its name.
[[nodiscard]] std::map<std::string, std::string_view> built_in_engines();

// "godot, quake, ...", for messages.
[[nodiscard]] std::string engine_names();

}  // namespace levelproof
