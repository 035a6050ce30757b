#include "controller/job_control.hpp"

#include <csignal>
#include <ctime>

#include "controller/bounded_call.hpp"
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

Trial trial_of(const slurm_job_info_t& job) {
  const auto copy = [](const char* field) { return std::string(text(field)); };
  return {.uid = job.user_id,
          .gid = job.group_id,
          .account = copy(job.account),
          .qos = copy(job.qos),
          .partition = copy(job.partition),
          .reservation = copy(job.resv_name),
          .features = copy(job.features),
          .tres_per_node = copy(job.tres_per_node),
          .tres_per_job = copy(job.tres_per_job),
          .nodes = job.num_nodes,
          .minutes = job.time_limit,
          .tmp_disk = job.pn_min_tmp_disk,
          .cpus_per_node = job.pn_min_cpus,
          .memory = job.pn_min_memory};
}

/// False with errno set.
bool update(const slurm_job_info_t& job, const std::function<void(job_desc_msg_t&)>& fill) {
  std::string id = update_id(job);
  job_desc_msg_t change;
  slurm_init_job_desc_msg(&change);
  change.job_id_str = id.data();
  fill(change);
  job_array_resp_msg_t* outcomes = nullptr;
  if (slurm_update_job2(&change, &outcomes) != SLURM_SUCCESS) return false;
  errno = outcomes != nullptr && outcomes->job_array_count > 0
              ? static_cast<int>(*outcomes->error_code)
              : 0;
  return errno == 0;
}

const slurm_job_info_t& record_of(const slurm_api::LoadedJob& loaded, std::uint32_t number) {
  for (const auto& record : loaded.records()) {
    if (slurm_api::number_of(record) == number) return record;
  }
  throw Fault("slurmctld no longer knows the job; submit it again");
}

constexpr std::chrono::seconds patience(1);

}  // namespace

BatchJob::BatchJob(std::uint32_t number)
    : number_(number), loaded_(std::make_shared<slurm_api::LoadedJob>(number)) {}

std::vector<QueuedJob> BatchJob::components() const {
  const auto note = read_job_note(text(record_of(*loaded_, number_).admin_comment));
  std::vector<QueuedJob> components;
  for (const auto* job : own_records(*loaded_, number_)) {
    const auto partitions = split(text(job->partition), ",");
    components.push_back({.partitions = {partitions.begin(), partitions.end()},
                          .required_nodes = hosts(job->req_nodes),
                          .excluded_nodes = hosts(job->exc_nodes),
                          .node_count = job->num_nodes,
                          .restarts = job->restart_cnt,
                          .may_requeue = job->requeue != 0,
                          .whole_nodes = memory_follows_node(*job),
                          .note = note});
  }
  return components;
}

Prospect BatchJob::prospect_without(const Exclusions& exclusions) const {
  const auto jobs = own_records(*loaded_, number_);
  Prospect worst{true, Time{}};
  for (std::size_t i = 0; i < jobs.size() && worst.has_nodes; ++i) {
    const Prospect one = try_without(trial_of(*jobs[i]), fold_hosts(exclusions.at(i)));
    worst = {one.has_nodes,
             one.start && worst.start ? std::max(one.start, worst.start) : std::nullopt};
  }
  return worst;
}

std::vector<std::string> BatchJob::requeue(const Requeue& how) const {
  // Unless a start time is still ahead when the job has left its nodes, Slurm waits 121 s.
  constexpr std::time_t least_delay = 10;
  // The requeue signals this very process, which must live to send the updates.
  sigset_t all{};
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  if (slurm_requeue(job_argument(number_), 0) != SLURM_SUCCESS)
    slurm_api::throw_refusal("requeue the job");

  std::vector<std::string> refused;
  const auto jobs = own_records(*loaded_, number_);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    // One at a time, since a refusal of one would take the others with it.
    const auto change = [&](std::string_view what,
                            const std::function<void(job_desc_msg_t&)>& fill) {
      const bool is_done = update(*jobs[i], fill);
      if (!is_done) refused.push_back(fmt::format("{} ({})", what, slurm_strerror(errno)));
      return is_done;
    };
    auto note = how.note && i == 0 ? job_note_text(*how.note) : "";
    change("the start time", [&](job_desc_msg_t& job) {
      job.begin_time = std::time(nullptr) + least_delay;
      if (!note.empty()) job.admin_comment = note.data();
    });
    if (how.exclusions.at(i) != hosts(jobs[i]->exc_nodes)) {
      auto excluded = fold_hosts(how.exclusions[i]);
      change("the excluded nodes", [&](job_desc_msg_t& job) { job.exc_nodes = excluded.data(); });
    }
    auto dependency = how.dependency;
    const bool waits = !dependency.empty() && change("the dependency", [&](job_desc_msg_t& job) {
      job.dependency = dependency.data();
    });
    if (!waits && how.delay.count() > least_delay) {
      change("the delay",
             [&](job_desc_msg_t& job) { job.begin_time = std::time(nullptr) + how.delay.count(); });
    }
  }
  return refused;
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

void notify_job(std::uint32_t job, std::string text) {
  bounded_call(
      [&] {
        if (slurm_notify_job(job_argument(job), text.data()) != SLURM_SUCCESS) {
          slurm_api::throw_refusal("pass a line on to the job");
        }
        return std::string();
      },
      patience);
}

void update_note(std::uint32_t job, const std::function<void(JobNote&)>& change) {
  bounded_call(
      [&] {
        const slurm_api::LoadedJob loaded(job);
        const auto& record = record_of(loaded, job);
        auto note = read_job_note(text(record.admin_comment));
        if (!note) return std::string();
        change(*note);
        auto comment = job_note_text(*note);
        // Under salloc, the job can be over before its last step has reported.
        if (!update(record,
                    [&](job_desc_msg_t& wanted) { wanted.admin_comment = comment.data(); }) &&
            errno != ESLURM_JOB_FINISHED) {
          slurm_api::throw_refusal("keep the job's note");
        }
        return std::string();
      },
      patience);
}

std::pair<std::string, JobNote> load_restart(std::uint32_t job) {
  const auto answer = bounded_call(
      [&] {
        const slurm_api::LoadedJob loaded(job);
        const auto& record = record_of(loaded, job);
        return record.restart_cnt > 0
                   ? fmt::format("{}\n{}", text(record.exc_nodes), text(record.admin_comment))
                   : "";
      },
      patience);
  const auto [avoided, comment] = key_value(answer, '\n');
  return {std::string(avoided), read_job_note(comment.value_or("")).value_or(JobNote{})};
}

}  // namespace shmcheck
