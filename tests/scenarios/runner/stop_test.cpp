// A run that is stopped, or runs out of memory, keeps what it has. A caller can watch its progress.
#include <gmock/gmock.h>

#include "scenarios/check.h"
#include "tests/support/two_rooms.h"

namespace levelproof::test {
namespace {

using testing::Each;
using testing::Field;

// `reach`, then the check of one's own, and then `geometry`.
std::vector<Check> with_second(const std::function<void(const CheckContext&)>& work) {
  std::vector<Check> checks = built_in_checks();
  std::erase_if(checks, [](const Check& check) { return check.name != "reach" && check.name != "geometry"; });
  const auto run = [work](const CheckContext& context, Report&) {
    work(context);
    return true;
  };
  checks.insert(checks.begin() + 1, {"own", {}, run});
  return checks;
}

TEST(Stop, KeepsTheFinishedChecksAndDoubtsTheRestAtAnyThreadCount) {
  for (const int threads : {1, 3}) {
    std::stop_source source;
    const auto stop = [&](const CheckContext& context) {
      source.request_stop();
      std::ignore = context.cast_ray({2, 1, 1}, {10, 1, 1});
      ADD_FAILURE() << "the query did not throw";
    };
    const Report report =
        check(walled_rooms().build(), {}, {.threads = threads, .stop = source.get_token()}, with_second(stop));
    EXPECT_EQ(report.verdict, Verdict::Inconclusive);
    EXPECT_EQ(report.checks.at("reach"), Verdict::Pass);
    EXPECT_EQ(report.checks.at("own"), Verdict::Inconclusive);
    EXPECT_EQ(report.checks.at("geometry"), Verdict::Inconclusive);
    EXPECT_THAT(report.doubts, Each(Field(&Doubt::kind, DoubtKind::Stopped)));
  }
}

TEST(Stop, AtAnyReportOfProgressNeverPassesOrFailsASoundLevel) {
  const Level level = with_rooms(walled_rooms().build());
  std::vector<Progress> seen;
  const Report whole =
      check(level, {}, {.threads = 1, .on_progress = [&](const Progress& now) { seen.push_back(now); }});
  ASSERT_EQ(whole.verdict, Verdict::Pass);
  EXPECT_TRUE(std::ranges::is_sorted(seen, {}, &Progress::share));
  EXPECT_EQ(seen.front().activity, "reach");
  EXPECT_EQ(seen.back().share, 1);
  // The last two are the start and the end of the last check, which may have nothing to do.
  for (std::size_t last = 0; last + 2 < seen.size(); ++last) {
    std::stop_source source;
    std::size_t calls = 0;
    const auto count = [&](const Progress&) {
      if (calls++ == last) source.request_stop();
    };
    const Report report = check(level, {}, {.threads = 1, .stop = source.get_token(), .on_progress = count});
    EXPECT_EQ(report.verdict, Verdict::Inconclusive) << seen[last].activity;
  }
}

TEST(Stop, ALackOfMemoryIsADoubt) {
  const Report report =
      check(walled_rooms().build(), {}, {}, with_second([](const CheckContext&) { throw std::bad_alloc(); }));
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  EXPECT_EQ(report.checks.at("reach"), Verdict::Pass);
  EXPECT_EQ(report.doubts.at(0).kind, DoubtKind::OutOfMemory);
}

}  // namespace
}  // namespace levelproof::test
