#include "model/paste_lines.hpp"

#include "cli/input/job_flags.hpp"
#include "cli/input/job_script.hpp"
#include "model/text.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

/// For nodes of 2 x 10 x 2 CPUs and 64000 MiB, at 1600 MiB a CPU.
std::string pasted(const std::string& flags, std::optional<Gadget4> gadget4 = std::nullopt,
                   Bytes tmp_disk = MiB) {
  SlurmCluster cluster{.source = Source::slurm_conf,
                       .scheduling = {.release = 2205, .default_memory = {1600 * MiB, true}}};
  for (const auto* name : {"n1", "n2"})
    cluster.nodes.push_back({name, NodeShape{2, 10, 2, 2}, 64000 * MiB, 0, tmp_disk});
  const auto read = weigh_flags(parse_job_script("#SBATCH " + flags, "")->flags, 2205).value();
  const PlannedJob job{read.booking, read.in_force, read.option, gadget4};
  std::vector<std::string> texts;
  for (const auto& flag :
       lines_to_paste(job, cluster, estimate_job(job, cluster).value(), true).flags)
    texts.push_back(flag.text());
  return join(texts, " ");
}

}  // namespace

TEST(PasteLines, KeepAllThatShapesOrAdmitsTheJob) {
  EXPECT_EQ(pasted("-N2 --ntasks-per-node=2 --mem=5G -c3 -A lab -J name --shmcheck=per-rank=2000M"),
            "--nodes=2 --ntasks-per-node=2 --mem=5G --cpus-per-task=3 --account=lab "
            "--shmcheck=per-rank=2000M");
}

TEST(PasteLines, PinAnEvenLayoutAndLeaveAnUnevenOne) {
  EXPECT_EQ(pasted("-N2 -n8 --exclusive"), "--nodes=2 --ntasks-per-node=4 --exclusive --shmcheck");
  EXPECT_EQ(pasted("-N2 -n8"), "--nodes=2 --ntasks=8 --shmcheck");
}

TEST(PasteLines, RaiseMemoryNoFurtherThanANodeHas) {
  EXPECT_THAT(pasted("-n2 --mem-per-cpu=1G --shmcheck=9000M"),
              testing::MatchesRegex("--ntasks-per-node=2 --mem=100[0-9]{2}M --shmcheck=9000M"));
  EXPECT_EQ(pasted("-n2 --shmcheck=60000M"), "--ntasks-per-node=2 --mem=64000M --shmcheck=60000M");
  EXPECT_EQ(pasted("-n2 --mem=0 --shmcheck=60000M"),
            "--ntasks-per-node=2 --mem=0 --shmcheck=60000M");
  EXPECT_EQ(pasted("-n2 --shmcheck=70000M"), "");
}

TEST(PasteLines, AskForADiskOnlyWhereSlurmKnowsOfOne) {
  EXPECT_THAT(pasted("-n2 --shmcheck=1G,store=disk", std::nullopt, 2 * GiB), HasSubstr("--tmp="));
  EXPECT_EQ(pasted("-n2 --shmcheck=1G,store=disk", std::nullopt, 0),
            "--ntasks-per-node=2 --shmcheck=1024M,store=disk");
}

TEST(PasteLines, GadgetsDefaultBuildNeedsNoCheckAndNoMoreMemory) {
  EXPECT_EQ(pasted("-n2 --mem=400M", Gadget4{300 * MiB, Gadget4::Build::memfd}),
            "--ntasks-per-node=2 --mem=400M");
  EXPECT_THAT(
      pasted("-n2 --mem=400M", Gadget4{300 * MiB}),
      testing::MatchesRegex("--ntasks-per-node=2 --mem=8[0-9]{2}M --shmcheck=per-rank=301M"));
  EXPECT_EQ(pasted("-n2 --mem=400M", Gadget4{40000 * MiB}), "--ntasks-per-node=2 --mem=400M");
  EXPECT_EQ(pasted("-n2 --mem=400M", Gadget4{40000 * MiB, Gadget4::Build::old_style}, TiB), "")
      << "the disk does not pass its own check";
}

}  // namespace shmcheck
