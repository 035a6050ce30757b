// SPANK's handle, with C++ types.
#pragma once

extern "C" {
#include <slurm/spank.h>
}

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/environment.hpp"
#include "model/site_policy.hpp"
#include "model/variables.hpp"
#include "node/fault.hpp"

namespace shmcheck {

class Spank {
 public:
  Spank(spank_t handle, int argc, char** argv) : handle_(handle), argc_(argc), argv_(argv) {}

  spank_t handle() const { return handle_; }
  Result<SitePolicy> site_policy() const { return parse_site_policy({argv_, argv_ + argc_}); }

  /// None under a bad site line or the disable file.
  std::optional<SitePolicy> active_policy() const;

  template <class T>
  T item(spank_item_t which) const {
    T value{};
    if (const auto error = spank_get_item(handle_, which, &value); error != ESPANK_SUCCESS) {
      throw Fault(fmt::format("Slurm withheld SPANK item {}: {}; rebuild shmcheck for this Slurm",
                              static_cast<int>(which), spank_strerror(error)));
    }
    return value;
  }

  /// On the node. The view ends with the next change.
  Environment job_environment() const { return Environment(item<char**>(S_JOB_ENV)); }

  /// On the node: the step's command.
  std::span<char*> arguments() const;

  /// On the node. With no settings, takes back all that the plugin set.
  void set_variables(const std::optional<Settings>& settings) const;

 private:
  spank_t handle_;
  int argc_;
  char** argv_;
};

bool is_client();

/// To slurmd's log alone; in a client, shown only under -v.
void log_line(const std::string& line);
/// Likewise, and counted for the node's metrics.
void log_fault(const char* what) noexcept;
/// To the job's standard error too.
void tell_user(const std::string& line);
void tell_user_error(const std::string& line);

/// The daemon's own variable, which a job cannot change.
std::string node_name();

}  // namespace shmcheck
