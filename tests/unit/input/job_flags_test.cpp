#include "cli/input/job_flags.hpp"

#include "cli/input/job_script.hpp"
#include "model/text.hpp"
#include "tests/unit/support.hpp"

namespace shmcheck {
namespace {

Result<JobFlags> weighed(std::string_view script, FakeEnvironment variables = {},
                         std::string_view command = "") {
  std::vector<Word> arguments;
  for (const auto word : words(command)) arguments.push_back({std::string(word), ""});
  return parse_job_script(script, "job.sh").and_then([&](JobScript read) {
    for (auto& use : flags_from_variables(variables.view(), 2605)) read.flags.push_back(use);
    const auto given = read_flags(arguments, slurm_flags()).value();
    for (const auto& use : given) read.flags.push_back(use);
    return weigh_flags(read.flags, 2605);
  });
}

std::string in_force(std::string_view script, FakeEnvironment variables = {},
                     std::string_view command = "") {
  const auto flags = weighed(script, std::move(variables), command);
  if (!flags) return flags.error();
  std::vector<std::string> texts;
  for (const auto& flag : flags->in_force) texts.push_back(flag.text());
  return join(texts, " ");
}

}  // namespace

TEST(JobFlags, TakeEveryAbbreviationThatIsClear) {
  EXPECT_EQ(in_force("#SBATCH --tasks=10"), "--ntasks-per-node=10");
  EXPECT_EQ(in_force("#SBATCH --ntasks-per-n 10 --exclus -Oc2 -J -n9"),
            "--ntasks-per-node=10 --exclusive --overcommit --cpus-per-task=2");
  EXPECT_THAT(in_force("\n#SBATCH --ntasks-per=4"),
              HasSubstr("line 2: '--ntasks-per=4' is unclear"));
}

TEST(JobFlags, AVariableBeatsTheScriptAndYieldsToTheCommandLine) {
  EXPECT_EQ(in_force("#SBATCH --mem=1G", {"SBATCH_MEM_PER_NODE=7G"}), "--mem=7G");
  EXPECT_EQ(in_force("", {"SBATCH_MEM_PER_NODE=7G"}, "--mem=2G"), "--mem=2G");
  EXPECT_EQ(in_force("#SBATCH -O", {"SBATCH_OVERCOMMIT=0"}), "");
  EXPECT_THAT(in_force("", {"SBATCH_EXCLUSIVE=1"}),
              HasSubstr("SBATCH_EXCLUSIVE: --exclusive: '1' is unknown"));
}

TEST(JobFlags, AWrittenFlagBeatsItsRivalsVariable) {
  EXPECT_EQ(in_force("#SBATCH --mem-per-cpu=1G", {"SBATCH_MEM_PER_NODE=7G"}), "--mem-per-cpu=1G");
  EXPECT_EQ(in_force("#SBATCH --ntasks-per-core=2", {"SLURM_HINT=nomultithread"}),
            "--ntasks-per-core=2");
  EXPECT_EQ(in_force("#SBATCH --hint=multithread", {"SBATCH_THREADS_PER_CORE=1"}),
            "--hint=multithread");
  EXPECT_THAT(in_force("", {"SBATCH_MEM_PER_NODE=7G", "SBATCH_MEM_PER_CPU=1G"}),
              HasSubstr("exclude each other"));
}

TEST(JobFlags, TranslatePbsAndBsubLines) {
  EXPECT_EQ(in_force("#SBATCH -n1\ncd\n#PBS -l nodes=2:ppn=6 -q long\n#PBS -l mem=5gb,pmem=1gb"),
            "--nodes=2 --ntasks=12 --partition=long --mem=5G");
  EXPECT_EQ(in_force("#PBS -l select=2:ncpus=8:mpiprocs=4"),
            "--nodes=2 --mincpus=8 --ntasks-per-node=4 --cpus-per-task=2");
  EXPECT_EQ(in_force("#PBS -l nodes=9\n#BSUB -n 2,4 -M 2048 -x -cwd /"),
            "--ntasks=4 --mem-per-cpu=2M --exclusive");
  EXPECT_EQ(in_force("#SBATCH --ignore-pbs\n#PBS -l nodes=9"), "");
  EXPECT_THAT(in_force("#BSUB -R span[ptile=4]"), HasSubstr("line 1: '-R' is not a flag"));
}

TEST(JobFlags, CountCpusPerTaskAmongOtherResources) {
  EXPECT_EQ(weighed("#SBATCH --tres-per-task=cpu=4")->booking.cpus_per_task, 4U);
  EXPECT_THAT(weighed("#SBATCH --tres-per-task=cpu=4")->uncounted, IsEmpty());
}

TEST(JobFlags, ACyclicDistributionIsNeverPacked) {
  EXPECT_EQ(weighed("#SBATCH -m block,Pack")->booking.pack_nodes, true);
  EXPECT_EQ(weighed("#SBATCH -m cyclic:cyclic")->booking.pack_nodes, false);
}

TEST(JobFlags, NameWhatTheyDoNotCount) {
  for (const std::string flag :
       {"--gres=gpu:2", "--gpus=2", "--nodes=2,4", "--distribution=plane=2", "--constraint=[a|b]",
        "--tres-per-task=gres/gpu=1", "--reservation=r", "--exclusive=topo",
        "--container-image=x"}) {
    EXPECT_THAT(weighed("#SBATCH " + flag)->uncounted, ElementsAre(HasSubstr(flag)));
  }
  EXPECT_THAT(weighed("", {"SLURM_HOSTFILE=hosts"})->uncounted,
              ElementsAre(HasSubstr("SLURM_HOSTFILE")));
}

TEST(JobFlags, NameCharactersThatOnlyLookRight) {
  EXPECT_THAT(in_force("#SBATCH\xC2\xA0--mem=4G"), HasSubstr("no-break space"));
  EXPECT_THAT(in_force("#SBATCH --mem\xC2\xA0"
                       "4G"),
              HasSubstr("no-break space"));
  EXPECT_THAT(in_force("#SBATCH -n\xC2\xA0"
                       "4"),
              HasSubstr("no-break space"));
  EXPECT_THAT(in_force("\xC2\xA0#SBATCH -n4"), HasSubstr("no-break space"));
  EXPECT_THAT(in_force("\x1b[34m#SBATCH -n4\x1b[0m"), HasSubstr("colour code"));
  EXPECT_THAT(in_force("#SBATCH --mem=\x1b[1m4G"), HasSubstr("colour code"));
  EXPECT_THAT(in_force("#PBS -l\xC2\xA0nodes=2"), HasSubstr("no-break space"));
  EXPECT_EQ(in_force("#SBATCH -J caf\xC3\xA9 -n4 # \xE2\x80\x94"), "--ntasks=4");
}

}  // namespace shmcheck
