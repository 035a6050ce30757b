#include "controller/job_control.hpp"

#include <csignal>
#include <ctime>

#include "controller/slurm_api.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

using slurm_api::job_argument;
using slurm_api::text;

/// The job itself, or its components, but not the other tasks of its array.
std::vector<const slurm_job_info_t*> own_records(const slurm_api::LoadedJob& loaded,
                                                 std::uint32_t number) {
  std::vector<const slurm_job_info_t*> own;
  for (const auto& record : loaded.records()) {
    if (slurm_api::number_of(record) == number || record.het_job_id == number)
      own.push_back(&record);
  }
  return own;
}

/// A bare number would update a whole array, or every component.
std::string update_id(const slurm_job_info_t& job) {
  if (job.het_job_id != 0) return fmt::format("{}+{}", job.het_job_id, job.het_job_offset);
  if (job.array_task_id != NO_VAL) return fmt::format("{}_{}", job.array_job_id, job.array_task_id);
  return std::to_string(slurm_api::number_of(job));
}

std::vector<std::string> hosts(const char* list) {
  auto names = expand_hosts(text(list));
  if (!names) throw Fault(names.error());
  return *names;
}

bool memory_follows_node(const slurm_job_info_t& job) {
  const bool by_cpu = (job.pn_min_memory & MEM_PER_CPU) != 0;
  return job.pn_min_memory == 0 || (by_cpu && job.shared == JOB_SHARED_NONE);
}

bool is_possible(const slurm_job_info_t& job, std::string excluded) {
  job_desc_msg_t trial;
  slurm_init_job_desc_msg(&trial);
  trial.user_id = job.user_id;
  trial.group_id = job.group_id;
  trial.work_dir = job.work_dir;
  trial.account = job.account;
  trial.qos = job.qos;
  trial.partition = job.partition;
  trial.reservation = job.resv_name;
  trial.features = job.features;
  trial.tres_per_node = job.tres_per_node;
  trial.tres_per_job = job.tres_per_job;
  trial.time_limit = job.time_limit;
  trial.min_nodes = job.num_nodes;
  trial.pn_min_cpus = job.pn_min_cpus;
  trial.pn_min_memory = job.pn_min_memory;
  trial.pn_min_tmp_disk = job.pn_min_tmp_disk;
  trial.exc_nodes = excluded.data();          // but no req_nodes: a trial would look at those alone
  will_run_response_msg_t* answer = nullptr;  // freed with the task's process, which ends or execs
  // Any other refusal is about limits or the trial itself, and says nothing of the nodes.
  return slurm_job_will_run2(&trial, &answer) == SLURM_SUCCESS ||
         errno != ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE;
}

bool exclude(const slurm_job_info_t& job, std::string excluded) {
  // Unless a start time is still ahead when the job has left its nodes, Slurm waits 121 s.
  constexpr std::time_t restart_delay = 10;
  std::string id = update_id(job);
  job_desc_msg_t change;
  slurm_init_job_desc_msg(&change);
  change.job_id_str = id.data();
  change.exc_nodes = excluded.data();
  change.begin_time = std::time(nullptr) + restart_delay;
  job_array_resp_msg_t* outcomes = nullptr;
  if (slurm_update_job2(&change, &outcomes) != SLURM_SUCCESS) return false;
  errno = outcomes != nullptr && outcomes->job_array_count > 0
              ? static_cast<int>(*outcomes->error_code)
              : 0;
  return errno == 0;
}

}  // namespace

BatchJob::BatchJob(std::uint32_t number)
    : number_(number), loaded_(std::make_shared<slurm_api::LoadedJob>(number)) {}

std::vector<QueuedJob> BatchJob::components() const {
  std::vector<QueuedJob> components;
  for (const auto* job : own_records(*loaded_, number_)) {
    const auto partitions = split(text(job->partition), ",");
    components.push_back({.partitions = {partitions.begin(), partitions.end()},
                          .required_nodes = hosts(job->req_nodes),
                          .excluded_nodes = hosts(job->exc_nodes),
                          .node_count = job->num_nodes,
                          .restarts = job->restart_cnt,
                          .may_requeue = job->requeue != 0,
                          .whole_nodes = memory_follows_node(*job)});
  }
  if (components.empty()) throw Fault("slurmctld no longer knows the job; submit it again");
  return components;
}

bool BatchJob::could_run_without(const Exclusions& exclusions) const {
  const auto jobs = own_records(*loaded_, number_);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!is_possible(*jobs[i], fold_hosts(exclusions.at(i)))) return false;
  }
  return true;
}

void BatchJob::move(const Exclusions& exclusions) const {
  // The requeue signals this very process, which must live to send the update.
  sigset_t all{};
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  if (slurm_requeue(job_argument(number_), 0) != SLURM_SUCCESS) {
    slurm_api::throw_refusal("requeue the job");
  }
  const auto jobs = own_records(*loaded_, number_);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (exclude(*jobs[i], fold_hosts(exclusions.at(i)))) continue;
    const int refusal = errno;
    slurm_kill_job(job_argument(number_), SIGKILL, 0);
    errno = refusal;
    slurm_api::throw_refusal("exclude the nodes");
  }
}

void kill_step(std::uint32_t job, std::uint32_t step, bool heterogeneous) {
  if (heterogeneous) {
    // Only the leader's id reaches every component, and the job's variables could name any job.
    const slurm_api::LoadedJob loaded(job);
    for (const auto* record : own_records(loaded, job)) {
      if (record->het_job_id != 0) job = record->het_job_id;
    }
  }
  if (slurm_api::kill_step(job, step, SIGKILL) != SLURM_SUCCESS && errno != ESLURM_ALREADY_DONE &&
      errno != ESLURM_INVALID_JOB_ID) {
    slurm_api::throw_refusal("end the step");
  }
}

}  // namespace shmcheck
