#include "level/profile.h"

#include <gmock/gmock.h>

#include <fstream>

namespace levelproof {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Profile load(const std::string& text, const std::vector<std::string>& overrides = {}) {
  const std::filesystem::path file =
      testing::TempDir() + testing::UnitTest::GetInstance()->current_test_info()->name() + ".toml";
  std::ofstream(file, std::ios::binary) << text;
  return load_profile(file, overrides);
}

TEST(Profile, BodiesTakeFromThePlayerWhatTheyDoNotSet) {
  const Profile profile =
      load("[body.boss]\nmoves = 'walk'\nradius = 0.8\n[body.player]\nspeed = 7\n", {"body.player.step=.4"});
  const Body& boss = profile.bodies.at("boss");
  EXPECT_EQ(std::tuple(boss.radius, boss.speed, boss.step), std::tuple(0.8, 7, 0.4));
  const Body& serpent = profile.bodies.at("serpent");
  EXPECT_EQ(std::tuple(serpent.radius, serpent.speed, serpent.step), std::tuple(0.4, 7, 0.2));
}

TEST(Profile, OverridesComeLast) {
  const Profile profile = load(
      "\xEF\xBB\xBF"
      "format = 1\r\n[world]\r\nopen_edges = true\r\n[require]\r\ngoal = 2\r\nlocked_doors = ['Red']\r\n",
      {"world.open_edges=false", "severity.trap=warning"});
  EXPECT_FALSE(profile.open_edges);
  EXPECT_EQ(profile.severity.at("trap"), Severity::Warning);
  EXPECT_EQ(profile.require.least_counts.at(MarkerKind::Goal), 2);
  EXPECT_THAT(profile.require.locked_doors, testing::ElementsAre("red"));
}

TEST(Profile, NamesTheLineAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"[body.player]\nhieght = 2", "did you mean 'body.player.height'"},
      {"[body.plaeyr]\nheight = 2", "did you mean 'body.player.height'"},
      {"[body.player]\nradius = -1", "must be from"},
      {"[body.player]\nradius = nan", "must be from"},
      {"[body.player]\nradius = '0.3'", "must be a number"},
      {"[world]\nopen_edges = 1", "true or false"},
      {"[severity]\ntrap = 'fatal'", "one of"},
      {"\nformat = 2", "newer"},
      {"\n[body", ""}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { (void)load(fault.first); },
                ThrowsMessage<InputError>(AllOf(HasSubstr(".toml:2"), HasSubstr(fault.second))));
  }
  EXPECT_THAT([] { (void)load("body.player.radius = 1"); }, ThrowsMessage<InputError>(HasSubstr("at least 2 m tall")));
}

}  // namespace
}  // namespace levelproof
