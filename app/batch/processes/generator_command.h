// Handles `--gen-cmd`, the user's own generator. It takes either `{seed} {out}` or `{first} {last} {dir}`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace levelproof {

class GeneratorCommand {
 public:
  // Throws InputError.
  explicit GeneratorCommand(const std::string& text);
  void require_fit_for(const std::vector<std::string>& seeds) const;

  [[nodiscard]] bool takes_range() const { return takes_range_; }
  [[nodiscard]] std::vector<std::string> arguments(const std::string& first, const std::string& last,
                                                   const std::filesystem::path& folder) const;
  // What the seed's file is called, before its extension.
  [[nodiscard]] std::string stem_for(const std::string& seed) const;
  [[nodiscard]] std::filesystem::path level_in(const std::filesystem::path& folder, const std::string& seed) const;

 private:
  std::vector<std::string> words_;
  bool takes_range_ = false;
};

// Empty if the generator wrote none. A file is renamed if its bytes are of another format than its name says.
[[nodiscard]] std::filesystem::path level_written_in(const std::filesystem::path& folder, const std::string& stem);

// The `levels`, which are indices into `seeds`, in runs of consecutive numbers of at most `longest` (0 for any length).
[[nodiscard]] std::vector<std::vector<int>> ranges_among(const std::vector<std::string>& seeds,
                                                         const std::vector<int>& levels, int longest);

// The ranges to try after one failed, when the files of its first `written` levels exist. The last of those may be cut
// short, so it is tried alone, as is the next. The levels before the returned ones are whole.
[[nodiscard]] std::vector<std::vector<int>> ranges_to_retry(const std::vector<int>& levels, int written);

}  // namespace levelproof
