// Text, CSV and base64 as users' files have them.
#include "core/text.h"

#include <gmock/gmock.h>

#include "core/base64.h"
#include "core/csv.h"

namespace levelproof {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;

TEST(Text, EveryByteOrderMarkGivesTheSameText) {
  for (const std::string_view bytes :
       {"é😀\r\n"sv, "\xEF\xBB\xBFé😀\r"sv, "\xFF\xFE\xE9\0\x3D\xD8\0\xDE\n\0"sv, "\xFE\xFF\0\xE9\xD8\x3D\xDE\0\0\n"sv})
    EXPECT_EQ(decode_text(bytes), "é😀\n");
}

TEST(Text, BytesOfAnotherEncodingAreKeptAndSpelledOut) {
  EXPECT_EQ(decode_text("caf\xE9"), "caf\xE9");
  EXPECT_EQ(printable("caf\xE9 é\x1B\xC2\x85\xED\xA0\x80\xEF\xBF\xBE"),
            R"(caf\xe9 é\x1b\xc2\x85\xed\xa0\x80\xef\xbf\xbe)");
}

TEST(Csv, ADoubledQuoteIsAQuote) {
  EXPECT_THAT(csv_fields_of(R"(a, "say ""hi"", then",,"""")", ','), ElementsAre("a", R"(say "hi", then)", "", "\""));
  EXPECT_THAT(csv_fields_of("\t1,5\t\t", '\t'), ElementsAre("", "1,5", "", ""));
  EXPECT_THAT(csv_fields_of(csv_quoted(R"("a";b)"), ';'), ElementsAre(R"("a";b)"));
}

TEST(Base64, MatchesTheVectorsOfRfc4648) {
  for (const auto& [bytes, text] :
       {std::pair{""sv, ""}, {"f", "Zg=="}, {"fooba", "Zm9vYmE="}, {"foobar", "Zm9vYmFy"}}) {
    EXPECT_EQ(base64(bytes), text);
    EXPECT_THAT(from_base64(std::string("\n  ") + text + "\n"), testing::ElementsAreArray(bytes));
  }
  EXPECT_THAT([] { return from_base64("Zm9v*mFy"); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("'*'")));
}

}  // namespace
}  // namespace levelproof
