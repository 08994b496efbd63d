#include "app/resident_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace levelproof {
namespace {

constexpr double bytes_per_megabyte = 1 << 20;

double megabytes_of_pages(long pages) {
  return static_cast<double>(pages) * static_cast<double>(sysconf(_SC_PAGESIZE)) / bytes_per_megabyte;
}

}  // namespace

ResidentLimit resident_limit() {
  ResidentLimit least{megabytes_of_pages(sysconf(_SC_PHYS_PAGES)), "all that the machine has"};
  const auto lower_to = [&](double bytes, const char* source) {
    if (bytes / bytes_per_megabyte < least.megabytes) least = {bytes / bytes_per_megabyte, source};
  };
  if (rlimit own{}; getrlimit(RLIMIT_RSS, &own) == 0) lower_to(static_cast<double>(own.rlim_cur), "ulimit -m");

  // A line is ID:CONTROLLERS:PATH, and version 2 lists no controllers. The limits of the groups above hold too.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string id, controllers, path; getline(getline(getline(groups, id, ':'), controllers, ':'), path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    std::filesystem::path folder = "/sys/fs/cgroup/" + controllers;
    for (const std::filesystem::path& part : std::filesystem::path(path)) {
      folder /= part.relative_path();
      std::ifstream file(folder / (controllers.empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) lower_to(bytes, "its container or job");
    }
  }
  return least;
}

double resident_megabytes() {
  long mapped_pages = 0;
  long resident_pages = 0;
  long file_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages >> file_pages;
  return megabytes_of_pages(resident_pages - file_pages);
}

}  // namespace levelproof
