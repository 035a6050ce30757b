#include "plugin/spank.hpp"

#include <unistd.h>

namespace shmcheck {

void Spank::set_variables(const StepSettings* settings) const {
  for (const auto& [name, value] : variable_changes(job_environment(), settings)) {
    if (value) {
      spank_setenv(handle_, name.c_str(), value->c_str(), 1);
    } else {
      spank_unsetenv(handle_, name.c_str());
    }
  }
}

void log_line(const std::string& line) { slurm_info("shmcheck: %s", line.c_str()); }
void tell_user(const std::string& line) { slurm_spank_log("shmcheck: %s", line.c_str()); }
void tell_user_error(const std::string& line) { slurm_error("shmcheck: %s", line.c_str()); }

std::string node_name() {
  const auto name = Environment(environ)["SLURMD_NODENAME"];
  if (name.empty()) throw Fault("SLURMD_NODENAME is not set; use a Slurm from 22.05 on");
  return std::string(name);
}

}  // namespace shmcheck
