// After a step, after a job, and when slurmd starts. What the plugin made is undone whatever the
// site line says.
#include <unistd.h>

#include "controller/queries.hpp"
#include "controller/slurm_api.hpp"
#include "controller/steady_identity.hpp"
#include "node/this_node.hpp"
#include "plugin/background.hpp"
#include "plugin/hooks.hpp"
#include "plugin/launch.hpp"
#include "plugin/sampler.hpp"
#include "plugin/task_end.hpp"
#include "store/disk_store.hpp"
#include "store/tidy.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono_literals;

/// Half of the time after which Slurm would drain the node.
std::chrono::milliseconds epilog_patience() {
  const auto conf = SlurmConf::find();
  if (!conf) return 0ms;
  const auto limit = parse_count(
      conf->setting("epilogtimeout", conf->setting("prologepilogtimeout", "60")), 1, 60);
  return limit.value_or(60) * 500ms;
}

void tidy(Tidying tidying, std::chrono::milliseconds (*patience)()) {
  tidying.cluster = slurm_settings().cluster;
  tidying.ask_controller = [](const JobQuery& query) {
    return load_active_jobs(query.jobs, query.users, 5s);
  };
  run_in_background(
      [&](Deadline deadline) {
        tidying.deadline = deadline;
        const Ledger ledger = Ledger::create(log_line);
        const ShmMount shm;
        for (const auto& fault : tidy_node({ledger, shm}, tidying).faults) log_fault(fault.c_str());
      },
      patience);
}

}  // namespace

void end_step(const Spank& spank) {
  const bool is_extern = spank.item<std::uint32_t>(S_JOB_STEPID) == SLURM_EXTERN_CONT;
  stop_sampler();
  std::optional<SteadyIdentity> identity;
  if (is_extern) identity.emplace();
  if (launch != nullptr) {
    explain_failed_launch();
    if (is_extern) review(sample_now(), TaskEnd{.is_last = true}, 0s);
  }
  if (is_extern && slurm_settings().runs_epilog_in_job) return end_job(spank);
  if (launch == nullptr || launch->readings.record || Ledger::create(log_line).noted_slurmd())
    return;
  log_line("slurmd may have started without the plugin, and then runs no clean-up; restart it");
  tidy({.policy = spank.active_policy(), .node = node_name(), .quiet = 0s}, [] { return 2000ms; });
}

void start_slurmd(const Spank& spank) {
  if (const auto policy = spank.site_policy(); !policy) {
    tell_user_error(policy.error() + ". The plugin is off until plugstack.conf is fixed");
  }
  Ledger::create(log_line).note_slurmd({getpid(), own_mount_namespace(), device_of(shm_path)});
  const ThisNode node = describe_this_node(SlurmConf::find());
  const auto policy = spank.site_policy();
  tidy({.policy = spank.active_policy(),
        .node = node.is_listed ? node.name : "",
        .disk_places = disk_places(policy.value_or(SitePolicy{}), node.tmp_fs)},
       [] { return 3000ms; });
}

void end_job(const Spank& spank) {
  tidy({.policy = spank.active_policy(),
        .node = node_name(),
        .ended = JobId{spank.item<std::uint32_t>(S_JOB_ID), spank.item<uid_t>(S_JOB_UID)},
        .quiet = 60s},
       epilog_patience);
}

}  // namespace shmcheck
