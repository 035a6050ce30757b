// What the Slurm program that loaded the plugin knows, and SPANK does not pass on. Slurm 22.05 to
// 26.05 export these symbols but do not declare them, so they are looked up, and may be missing.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace shmcheck {

/// Those that this program should have and lacks. The functions below do without them.
std::vector<std::string> missing_symbols(bool is_client);

/// From the slurm.conf that the program has in memory. The defaults are the cautious guesses.
struct SlurmSettings {
  std::string cluster{};
  std::optional<std::string> task_prolog = "";
  bool confines_tasks = false;     ///< task/cgroup
  bool has_extern_step = true;     ///< PrologFlags=Contain
  bool runs_epilog_in_job = true;  ///< PrologFlags=RunInJob, under which no SPANK epilog runs
  bool grants_memory = true;
  bool books_whole_cores = false;  ///< and no more: not sockets or nodes
  bool shares_cores = false;       ///< a core's threads take several tasks
  bool has_submit_plugins = true;
  std::chrono::seconds accounting_interval{30};
};
SlurmSettings slurm_settings();

/// In slurmstepd: this node's TmpFS. Empty where it is not known.
std::string configured_tmp_fs(std::string node);

/// In srun, sbatch and salloc: whether the request can be read and changed.
bool can_edit_request();

/// A long option's value, wherever the user gave it.
std::optional<std::string> submitted_option(const char* name);
bool set_submitted_option(const char* name, const std::string& value);

}  // namespace shmcheck
