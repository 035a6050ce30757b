#include "model/job_note.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(JobNote, ReadsBackWhole) {
  const JobNote note{Event::waits,         "n1", Store::disk, 1, 2, 3, 4, "n[1-2],x",
                     "it needs a=b, why=c"};
  EXPECT_EQ(read_job_note(job_note_text(note)), note);
  EXPECT_EQ(read_job_note(""), JobNote{});
}

TEST(JobNote, AnotherToolsCommentIsNone) {
  EXPECT_EQ(read_job_note("JS1:H4sIAAAA"), std::nullopt);
  EXPECT_EQ(read_job_note("shmcheck: peak=1 JS1:H4sIAAAA"), std::nullopt);
}

TEST(JobNote, HoldsNothingThatBreaksAListing) {
  EXPECT_EQ(job_note_text({.why = "a|b\nc"}), "shmcheck: why=a/b?c");
}

}  // namespace shmcheck
