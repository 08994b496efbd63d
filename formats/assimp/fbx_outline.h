// A pass over the structure of an FBX file that takes little memory, before Assimp is trusted with it.
#pragma once

#include <string_view>

namespace levelproof {

// Both throw an InputError for a file that is cut short or beyond a limit, or whose nodes form a cycle.
void check_binary_fbx(std::string_view bytes);
void check_text_fbx(std::string_view text);

}  // namespace levelproof
