// The program's entry point. It turns an exception into one line on standard error, and an exit code.
#include <fmt/core.h>

#include "app/options/command_line.h"
#include "core/text.h"

namespace levelproof {
namespace {

void complain(const char* kind, const char* message) {
  std::fputs(fmt::format("levelproof: {}: {}\n", kind, printable(message)).c_str(), stderr);
}

}  // namespace
}  // namespace levelproof

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory while complaining can escape.
int main(int argc, char** argv) {
  try {
    return levelproof::run_command_line(argc, argv);
  } catch (const levelproof::InputError& error) {
    levelproof::complain("error", error.what());
    return levelproof::ExitBadInput;
  } catch (const std::exception& error) {
    levelproof::complain("internal fault", error.what());
    return levelproof::ExitInternalFault;
  }
}
