#include "report/decision_text.hpp"

#include "tests/unit/support.hpp"

namespace shmcheck {

TEST(RejectionText, GivesNeedCapacityAndFlagsToPaste) {
  const Case job{.request = {option("1G"), 2, 100 * MiB}, .node = small_node(), .node_name = "n1"};
  EXPECT_EQ(rejection_text(job, true),
            "node n1 cannot hold 1024 MiB of windows (declared) for 2 ranks: in memory it needs "
            "1026 MiB, and the "
            "job's memory is 100 MiB; on disk it needs 1084.2 MiB, and TmpFS has 512 MiB free and "
            "unreserved. To run, "
            "drop any --mem-per-cpu and ask for --mem=1227M");
}

}  // namespace shmcheck
