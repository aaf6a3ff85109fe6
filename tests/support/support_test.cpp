#include <unistd.h>

#include "common/testing.h"
#include "support/c_error.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

TEST(Error, TextHasPlaceCauseNoteAndHint) {
  const Error error =
      Error(Location{"a.cpp", 3, 7}, "{} is wrong", 5).note({"b.cpp", 1}, "see here").hint("use 6");
  EXPECT_EQ(error.text(), "a.cpp:3:7: error: 5 is wrong\nb.cpp:1: note: see here\nhint: use 6");
}

TEST(Error, CrossesTheCApiAndBack) {
  heddle_error* error = c_api_call([]() -> Status { return Error(Location{"a", 2, 4}, "bad"); });
  EXPECT_STREQ(heddle_error_message(error), "bad");
  EXPECT_EQ(heddle_error_line(error), 2u);
  EXPECT_TRUE(fails_with(from_c_error(error), "a:2:4: error: bad"));
}

TEST(Text, IntegersAreReadWholeOrNotAtAll) {
  EXPECT_EQ(parse_integer("-0x10"), -16);
  EXPECT_EQ(parse_integer("18446744073709551615"), -1);
  for (const char* bad : {"", "-", "0x", "1x", "--1", "18446744073709551616"}) {
    EXPECT_FALSE(parse_integer(bad)) << bad;
  }
}

TEST(File, WritingThroughALinkReplacesItsTarget) {
  const ScratchFolder scratch;
  const std::string target = scratch.write("target", "old");
  ASSERT_EQ(::symlink(target.c_str(), scratch.path("link").c_str()), 0);
  must(write_file(scratch.path("link"), bytes_of("new")));
  EXPECT_EQ(must(read_text_file(target)), "new");
  EXPECT_EQ(list_folder(scratch.path("")).size(), 2u);
}

TEST(File, EndlessInputIsRefusedAtTheLimit) {
  EXPECT_TRUE(fails_with(read_file("/dev/zero", 10000), "limit of 10000 bytes"));
}

}  // namespace
}  // namespace heddle::testing
