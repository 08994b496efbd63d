// Writing the user's files. All throw an InputError that names the path and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace levelproof {

void make_folder(const std::filesystem::path& folder);
// A file, or a folder with all that it holds. It need not exist.
void remove_entry(const std::filesystem::path& path);
// An earlier file stays whole if the disk fills up or the run is killed.
void write_file(const std::filesystem::path& file, const std::string& bytes);
// The same, for a file that is too large to hold.
void stream_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace levelproof
