#include "controller/trial.hpp"

#include "controller/slurm_api.hpp"
#include "node/clock.hpp"

namespace shmcheck {

Prospect try_without(Trial trial, std::string excluded) {
  const auto field = [](std::string& text) { return text.empty() ? nullptr : text.data(); };
  std::string directory = "/";  // Slurm 26.05 insists on one
  job_desc_msg_t request;
  slurm_init_job_desc_msg(&request);
  request.user_id = trial.uid;
  request.group_id = trial.gid;
  request.work_dir = directory.data();
  request.account = field(trial.account);
  request.qos = field(trial.qos);
  request.partition = field(trial.partition);
  request.reservation = field(trial.reservation);
  request.features = field(trial.features);
  request.tres_per_node = field(trial.tres_per_node);
  request.tres_per_job = field(trial.tres_per_job);
  request.min_nodes = trial.nodes;
  request.time_limit = trial.minutes.value_or(request.time_limit);
  request.pn_min_tmp_disk = trial.tmp_disk.value_or(request.pn_min_tmp_disk);
  request.pn_min_cpus = trial.cpus_per_node.value_or(request.pn_min_cpus);
  request.pn_min_memory = trial.memory.value_or(request.pn_min_memory);
  request.exc_nodes = field(excluded);        // but no req_nodes: a trial would look at those alone
  will_run_response_msg_t* answer = nullptr;  // freed with the process, which ends or execs
  if (slurm_job_will_run2(&request, &answer) == SLURM_SUCCESS && answer != nullptr) {
    return {true, time_of(answer->start_time, 0)};
  }
  // Any other refusal is about limits or the trial itself, and says nothing of the nodes.
  return {errno != ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE};
}

}  // namespace shmcheck
