// libslurm's calls under one signature each, from Slurm 22.05 to 26.05.
#pragma once

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

#include <cerrno>
#include <memory>
#include <span>
#include <string>

#include "node/fault.hpp"

namespace shmcheck::slurm_api {

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
inline slurm_step_id_t job_argument(std::uint32_t job) {
  return {.sluid = 0, .job_id = job, .step_het_comp = NO_VAL, .step_id = NO_VAL};
}
inline std::uint32_t number_of(const slurm_job_info_t& job) { return job.step_id.job_id; }
#else
inline std::uint32_t job_argument(std::uint32_t job) { return job; }
inline std::uint32_t number_of(const slurm_job_info_t& job) { return job.job_id; }
#endif

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
constexpr unsigned by_memory = SELECT_MEMORY;
constexpr unsigned by_socket = SELECT_SOCKET;
constexpr unsigned one_task_a_core = SELECT_ONE_TASK_PER_CORE;
#else
constexpr unsigned by_memory = CR_MEMORY;
constexpr unsigned by_socket = CR_SOCKET;
constexpr unsigned one_task_a_core = CR_ONE_TASK_PER_CORE;
#endif

#ifdef PROLOG_FLAG_RUN_IN_JOB
constexpr unsigned run_in_job = PROLOG_FLAG_RUN_IN_JOB;
#else
constexpr unsigned run_in_job = 0;
#endif

inline int kill_step(std::uint32_t job, std::uint32_t step, std::uint16_t signal) {
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
  slurm_step_id_t id{.sluid = 0, .job_id = job, .step_het_comp = NO_VAL, .step_id = step};
  return slurm_kill_job_step(&id, signal, 0);
#elif SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 11, 0)
  return slurm_kill_job_step(job, step, signal, 0);
#else
  return slurm_kill_job_step(job, step, signal);
#endif
}

[[noreturn]] inline void throw_refusal(std::string_view action) {
  throw Fault(fmt::format("slurmctld did not {}: {}; see its log", action, slurm_strerror(errno)));
}

inline std::string_view text(const char* field) { return field != nullptr ? field : ""; }

/// A job's records: one, or one for each component or array task. Empty if Slurm has no such job.
class LoadedJob {
 public:
  explicit LoadedJob(std::uint32_t job) {
    job_info_msg_t* message = nullptr;
    if (slurm_load_job(&message, job_argument(job), SHOW_ALL) != SLURM_SUCCESS &&
        errno != ESLURM_INVALID_JOB_ID) {
      throw_refusal("show the job");
    }
    message_.reset(message);
  }

  static LoadedJob of_user(std::uint32_t uid) {
    job_info_msg_t* message = nullptr;
    if (slurm_load_job_user(&message, uid, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
      throw_refusal("list a user's jobs");
    }
    return LoadedJob(message);
  }

  std::span<const slurm_job_info_t> records() const {
    if (!message_) return {};
    return {message_->job_array, message_->record_count};
  }

 private:
  explicit LoadedJob(job_info_msg_t* message) : message_(message) {}

  // The function's address would be bound at load time, and `shmcheck doctor` has no libslurm.
  struct Free {
    void operator()(job_info_msg_t* message) const { slurm_free_job_info_msg(message); }
  };
  std::unique_ptr<job_info_msg_t, Free> message_;
};

}  // namespace shmcheck::slurm_api
