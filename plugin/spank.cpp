#include "plugin/spank.hpp"

#include <unistd.h>

#include "store/ledger.hpp"

namespace shmcheck {

void Spank::set_variables(const std::optional<Settings>& settings) const {
  for (const auto& [name, value] : variable_changes(job_environment(), settings)) {
    if (value) {
      spank_setenv(handle_, name.c_str(), value->c_str(), 1);
    } else {
      spank_unsetenv(handle_, name.c_str());
    }
  }
}

std::optional<SitePolicy> Spank::active_policy() const {
  const auto policy = site_policy();
  return policy && !is_disabled() ? std::optional(*policy) : std::nullopt;
}

std::span<char*> Spank::arguments() const {
  int count = 0;
  char** words = nullptr;
  if (spank_get_item(handle_, S_JOB_ARGV, &count, &words) != ESPANK_SUCCESS || words == nullptr)
    return {};
  return {words, std::find(words, words + count, nullptr)};
}

bool is_client() { return spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR; }

void log_line(const std::string& line) {
  is_client() ? slurm_verbose("shmcheck: %s", line.c_str())
              : slurm_info("shmcheck: %s", line.c_str());
}

void log_fault(const char* what) noexcept {
  slurm_info("shmcheck: fault: %s", what);
  try {
    if (const auto ledger = is_client() ? std::nullopt : Ledger::open(log_line))
      ledger->count_fault();
  } catch (const std::exception&) {
    return;  // the state itself is at fault, and the line above says so
  }
}

void tell_user(const std::string& line) { slurm_spank_log("shmcheck: %s", line.c_str()); }
void tell_user_error(const std::string& line) { slurm_error("shmcheck: %s", line.c_str()); }

std::string node_name() {
  const auto name = Environment(environ)["SLURMD_NODENAME"];
  if (name.empty()) throw Fault("SLURMD_NODENAME is not set; use a Slurm from 22.05 on");
  return std::string(name);
}

}  // namespace shmcheck
