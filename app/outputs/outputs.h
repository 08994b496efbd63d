// Guards the files that a command writes. It never replaces an input, or a file that levelproof did not write, and it
// leaves no verdict of an earlier run where it could be taken for that of this one.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace levelproof {

// How a file that levelproof wrote is told from any other. Its content decides, so a folder may be copied anywhere.
struct Signature {
  std::string_view opening{};  // a regular expression for its first bytes
  std::string_view phrase{};   // that it holds somewhere
  bool is_weak = false;        // others write such files too, so it counts only beside a file that is surely ours
};

struct OutputFile {
  std::string name{};  // of numbered files, the part before the number
  Signature signature{};
  std::string after_number{};  // empty for a single file
  bool is_written = true;      // if not, only an earlier run may have written it
};

// Every function throws an InputError that names the file.
struct Outputs {
  std::filesystem::path folder{};
  std::vector<OutputFile> files{};
  std::vector<std::string> cleared_folders{};  // within `folder`; the command may remove what they hold
  std::vector<std::filesystem::path> inputs{};
  bool are_verdicts = false;

  // Adds `.stale` to the name of each verdict file of an earlier run, unless it is an input. Returns whether there was
  // one. They are not removed, since the user may need one as a baseline if this run comes to nothing.
  [[nodiscard]] bool set_aside() const;
  // Refuses if the command would replace an input, or a file that levelproof did not write.
  void require_replaceable() const;
  // Removes what was set aside.
  void remove_stale() const;
};

}  // namespace levelproof
