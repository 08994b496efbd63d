#include "app/batch/processes/resident_memory.h"

#include <fstream>

#ifdef __linux__
#include <unistd.h>
#endif

#include "core/text.h"

namespace levelproof {

std::map<int, double> resident_mb_by_group() {
  std::map<int, double> groups;
#ifdef __linux__
  // Fields of /proc/PID/stat, counted from the one after the name, which may itself hold spaces.
  constexpr std::size_t group_field = 2;
  constexpr std::size_t resident_pages_field = 21;
  const double page_mb = static_cast<double>(sysconf(_SC_PAGESIZE)) / (1024 * 1024);
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end; entry.increment(error)) {
    if (!parse_number(entry->path().filename().string())) continue;
    std::string line;
    std::ifstream stat(entry->path() / "stat");
    std::getline(stat, line);
    const std::vector<std::string_view> fields = split(std::string_view(line).substr(line.rfind(')') + 1), " ");
    if (fields.size() <= resident_pages_field) continue;
    groups[static_cast<int>(parse_number(fields[group_field]).value_or(0))] +=
        parse_number(fields[resident_pages_field]).value_or(0) * page_mb;
  }
#endif
  return groups;
}

}  // namespace levelproof
