// Writing the user's files. Both throw an InputError that names the path and the cause.
#pragma once

#include <filesystem>
#include <string>

namespace levelproof {

void make_folder(const std::filesystem::path& folder);
// An earlier file stays whole if the disk fills up or the run is killed.
void write_file(const std::filesystem::path& file, const std::string& bytes);

}  // namespace levelproof
