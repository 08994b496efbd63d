// Writes and removes the user's files. A failure throws an InputError that names the path and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace levelproof {

// False if the path cannot be examined.
[[nodiscard]] bool path_exists(const std::filesystem::path& path);
void make_folder(const std::filesystem::path& folder);
// Removes a file, or a folder with all that it holds. It need not exist.
void remove_entry(const std::filesystem::path& path);
// Renames a file or a folder. A file at `to` is replaced.
void move_entry(const std::filesystem::path& from, const std::filesystem::path& to);
// Replaces the file atomically, so an earlier one stays whole if the disk fills up or the run is killed.
void write_file(const std::filesystem::path& file, const std::string& bytes);
// The same, once its folder is made.
void write_with_folder(const std::filesystem::path& file, const std::string& bytes);
// As `write_file`, for a file that is too large to hold in memory.
void stream_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace levelproof
