// The program's entry point. It turns an exception into one line on standard error, and an exit code.
#include <fmt/core.h>

#include "app/options/command_line.h"
#include "core/memory_limit.h"
#include "core/stop_flag.h"
#include "core/text.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {
namespace {

void complain(const char* kind, const char* message) {
  std::fputs(fmt::format("levelproof: {}: {}\n", kind, printable(message)).c_str(), stderr);
}

}  // namespace
}  // namespace levelproof

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory while complaining can escape.
int main(int argc, char** argv) {
  levelproof::make_recast_throw_bad_alloc();
  try {
    return levelproof::run_command_line(argc, argv);
  } catch (const levelproof::InputError& error) {
    levelproof::complain("error", error.what());
    return levelproof::ExitBadInput;
  } catch (const levelproof::Stopped& error) {
    levelproof::complain("inconclusive", error.what());
    return levelproof::ExitInconclusive;
  } catch (const std::bad_alloc&) {
    levelproof::complain("inconclusive", levelproof::out_of_memory_text().c_str());
    return levelproof::ExitInconclusive;
  } catch (const std::exception& error) {
    levelproof::complain("internal fault", error.what());
    return levelproof::ExitInternalFault;
  }
}
