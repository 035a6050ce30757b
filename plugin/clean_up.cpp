// After a step, after a job, and when slurmd starts. It runs whatever the site line says.
#include <unistd.h>

#include "controller/queries.hpp"
#include "node/file_system.hpp"
#include "node/this_node.hpp"
#include "plugin/hooks.hpp"
#include "plugin/step.hpp"
#include "store/job_directory.hpp"
#include "store/leftovers.hpp"
#include "store/release.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono_literals;

Deadline in(std::chrono::seconds time) { return std::chrono::steady_clock::now() + time; }

/// Releases jobs whose epilog never ran. A job without a step may just be between two, so only the
/// controller can tell.
void sweep(const Ledger& ledger, const std::string& node, std::chrono::seconds quiet) {
  const auto suspects = possible_orphans(ledger, quiet);
  if (suspects.empty()) return;
  std::vector<std::uint32_t> numbers;
  for (const auto& job : suspects) {
    numbers.push_back(job.number);
    ledger.confirm(job.number);
  }
  const auto ended = ended_jobs(numbers, node, 2s);
  const auto deadline = in(5s);
  for (const auto& job : suspects) {
    if (!ended.contains(job.number)) continue;
    ledger.log(fmt::format("job {} ended without its epilog; releasing it now", job.number));
    release_job(ledger, job, deadline);
  }
  if (!ended.empty()) settle_node(ledger, *ended.rbegin());
}

/// A reboot empties /run, but leaves the disk directories of the jobs that it killed.
void sweep_disk(const Ledger& ledger) {
  const auto strays =
      stray_directories(ledger.jobs(), describe_this_node(SlurmConf::find()).tmp_fs);
  if (strays.empty()) return;
  std::vector<std::uint32_t> numbers;
  numbers.reserve(strays.size());
  for (const auto& stray : strays) numbers.push_back(stray.job.number);
  const auto ended = ended_jobs(numbers, "", 2s);
  const auto deadline = in(5s);
  for (const auto& [job, path] : strays) {
    if (!ended.contains(job.number)) continue;
    ledger.log(fmt::format("job {} has ended, and left {}; removing it", job.number, path));
    remove_job_directory(job, path, deadline);
  }
}

}  // namespace

void end_step(const Spank& /*spank*/) {
  if (current_step == nullptr) return;
  const std::unique_ptr<Step> step(std::exchange(current_step, nullptr));
  const auto ledger = step->record || step->policy.dry_run ? std::nullopt : Ledger::open(log_line);
  if (ledger && !ledger->noted_slurmd()) {
    log_line("slurmd may have started without the plugin, and then runs no clean-up; restart it");
    sweep(*ledger, step->node, 0s);
  }
}

void start_slurmd(const Spank& spank) {
  if (const auto policy = spank.site_policy(); !policy) {
    tell_user_error(policy.error() + ". The plugin is off until plugstack.conf is fixed");
  }
  const auto ledger = Ledger::create(log_line);
  ledger.note_slurmd({getpid(), own_mount_namespace(), device_of(shm_path)});
  sweep(ledger, "", 0s);
  sweep_disk(ledger);
}

void end_job(const Spank& spank) {
  const JobId job{spank.item<std::uint32_t>(S_JOB_ID), spank.item<uid_t>(S_JOB_UID)};
  const auto ledger = Ledger::open(log_line);
  if (!ledger) {
    remove_job_directory(job, "", in(30s));
    return;
  }
  release_job(*ledger, job, in(30s));
  settle_node(*ledger, job.number);
  sweep(*ledger, node_name(), 60s);
}

}  // namespace shmcheck
