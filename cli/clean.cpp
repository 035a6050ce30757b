// shmcheck clean: releases what ended jobs left on this node.
#include <unistd.h>

#include <set>

#include "cli/input/slurm_command.hpp"
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "node/this_node.hpp"
#include "store/job_directory.hpp"
#include "store/leftovers.hpp"
#include "store/release.hpp"

namespace shmcheck {
namespace {

/// Pending ones too: a requeued job could come back while its leftovers are being removed.
std::set<std::uint64_t> unfinished_jobs() {
  const auto listing = run_slurm_command("squeue --local --all --noheader --format=%A");
  std::set<std::uint64_t> jobs;
  for (const auto word : words(listing)) {
    const auto number = to_number(word);
    if (!number)
      throw Fault(fmt::format("squeue printed {} for a job id; check which squeue is on the PATH",
                              quoted_text(word)));
    jobs.insert(*number);
  }
  return jobs;
}

Cleaning clean(const std::string& tmp_fs) {
  Cleaning cleaning{.shm_before = file_system_at(shm_path).size};
  const auto ledger = Ledger::open(complain);
  // Listed before the controller is asked, so that a job that starts meanwhile is in neither list.
  const auto jobs = ledger ? jobs_on_record(*ledger) : std::vector<JobId>{};
  const auto strays = stray_directories(ledger ? ledger->jobs() : Ledger::Jobs{}, tmp_fs);
  const auto unfinished =
      jobs.empty() && strays.empty() ? std::set<std::uint64_t>{} : unfinished_jobs();
  const Deadline deadline = std::chrono::steady_clock::now() + std::chrono::minutes(10);

  for (const auto& job : jobs) {
    if (unfinished.contains(job.number)) {
      cleaning.running.push_back(job.number);
    } else if (release_job(*ledger, job, deadline)) {
      cleaning.released.push_back(job.number);
    } else {
      cleaning.problems.push_back(fmt::format(
          "job {}'s directory remains; unmount or remove what others put in it", job.number));
    }
  }
  for (const auto& [job, path] : strays) {
    if (unfinished.contains(job.number)) continue;
    if (remove_job_directory(job, path, deadline)) {
      cleaning.removed_directories.push_back(path);
    } else {
      cleaning.problems.push_back(
          fmt::format("{} remains; unmount or remove what others put in it", path));
    }
  }
  if (ledger) settle_node(*ledger, 0);

  const FileSystem shm = file_system_at(shm_path);
  cleaning.shm_after = shm.size;
  if (const auto totals = ledger ? ledger->node() : NodeRecord{};
      cleaning.running.empty() && totals.is_left_grown(shm.size)) {
    cleaning.problems.push_back(left_grown_text(totals, shm));
  }
  return cleaning;
}

void print_text(const Cleaning& cleaning) {
  for (const auto job : cleaning.released) print_line(fmt::format("Released job {}.", job));
  for (const auto& path : cleaning.removed_directories)
    print_line(fmt::format("Removed {}.", path));
  if (cleaning.shm_after != cleaning.shm_before) {
    print_line(fmt::format("Resized /dev/shm from {} to {}.", format_size(cleaning.shm_before),
                           format_size(cleaning.shm_after)));
  } else if (cleaning.released.empty() && cleaning.removed_directories.empty()) {
    print_line("Nothing to release.");
  }
  if (!cleaning.running.empty())
    print_line(fmt::format("Left {} alone.", counted(cleaning.running.size(), "unfinished job")));
  for (const auto& problem : cleaning.problems)
    print_line(toned(Tone::bad, "problem") + ": " + problem);
}

}  // namespace

Result<Exit> run_clean(const Arguments& arguments) {
  if (geteuid() != 0) throw Fault("only root can release other users' jobs; run as root");
  const Cleaning cleaning = clean(describe_this_node(SlurmConf::find(), arguments.node).tmp_fs);
  arguments.json ? print_json(cleaning) : print_text(cleaning);
  return cleaning.problems.empty() ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
