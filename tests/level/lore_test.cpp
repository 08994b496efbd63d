#include <gmock/gmock.h>

#include "core/text.h"
#include "generators/flags/flag_design.h"
#include "generators/flags/name_chain.h"

namespace levelproof::test {
namespace {

TEST(Names, AreNewAndMadeOfTheSamplesTriplesOfLetters) {
  std::string samples;
  for (const std::string_view sample : sample_names()) samples.append("  ").append(sample).append(" ");
  NameChain chain;
  Random random(1);
  std::set<std::string> names;
  for (int i = 0; i < 1000; ++i) {
    const std::string padded = std::string("  ").append(lower_case(chain.next_name(random))).append(" ");
    EXPECT_TRUE(names.insert(padded).second && samples.find(padded) == std::string::npos) << padded;
    for (std::size_t at = 0; at + 3 <= padded.size(); ++at)
      ASSERT_NE(samples.find(padded.substr(at, 3)), std::string::npos);
  }
}

TEST(Flags, AStarIsPaintedToItsAreaWithNoSeamBetweenItsPieces) {
  for (const int points : {3, 5, 16}) {
    const Flag flag{1, {{"star", 0xFF0000, star_pieces({0.5, 0.5}, 0.4, points)}}};
    ASSERT_EQ(flag.layers[0].pieces.size(), points + 1);
    const std::vector<std::uint8_t> pixels = painted(flag, 200, 200);
    double area = 0;
    for (int pixel = 0; pixel < 200 * 200; ++pixel) area += pixels[3 * pixel] / 255.0 / (200 * 200);
    EXPECT_NEAR(area, points * 0.4 * (0.42 * 0.4) * std::sin(std::numbers::pi / points), 3e-4);
    for (int row = 45; row < 100; ++row) EXPECT_EQ(pixels[3 * (row * 200 + 100)], 255) << row;
  }
}

bool is_convex_and_within(const FlagPiece& piece) {
  for (std::size_t i = 0; i < piece.size(); ++i) {
    const FlagPoint& a = piece[i];
    const FlagPoint& b = piece[(i + 1) % piece.size()];
    const FlagPoint& c = piece[(i + 2) % piece.size()];
    if ((b.x - a.x) * (c.y - b.y) < (b.y - a.y) * (c.x - b.x) || a.x < 0 || a.x > 1.5 || a.y < 0 || a.y > 1)
      return false;
  }
  return true;
}

TEST(Flags, AreConvexPiecesOnABackdropWithEveryPartInUse) {
  std::set<std::string> parts;
  for (int seed = 0; seed < 200; ++seed) {
    const Flag flag = design_flag(Random(seed), {});
    EXPECT_EQ(flag.layers.front().part, "backdrop");
    for (const FlagLayer& layer : flag.layers) {
      parts.insert(layer.part);
      EXPECT_TRUE(std::ranges::all_of(layer.pieces, is_convex_and_within)) << seed;
      EXPECT_EQ(std::ranges::count(flag.layers, layer.rgb, &FlagLayer::rgb), 1) << seed;
    }
  }
  EXPECT_THAT(parts, testing::ElementsAre("backdrop", "border", "canton", "star", "stripes"));
}

TEST(Flags, ALaterLayerCoversAnEarlierOne) {
  const FlagPiece all{{0, 0}, {2, 0}, {2, 1}, {0, 1}};
  const FlagPiece right{{1, -5}, {9, -5}, {9, 5}, {1, 5}};
  EXPECT_THAT(painted({2, {{"", 0x010203, {all}}, {"", 0x040506, {right}}}}, 2, 1),
              testing::ElementsAre(1, 2, 3, 4, 5, 6));
}

}  // namespace
}  // namespace levelproof::test
