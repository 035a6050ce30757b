#include "cli/input/slurm_command.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

/// A filter such as SQUEUE_USERS would make running jobs look ended.
void drop_filters() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto name = key_value(*entry).key;
    if (name.starts_with("SQUEUE_") || name == "SLURM_CLUSTERS" || name == "SLURM_JSON" ||
        name == "SLURM_YAML") {
      names.emplace_back(name);
    }
  }
  for (const auto& name : names) unsetenv(name.c_str());
}

}  // namespace

std::string run_slurm_command(const char* command) {
  drop_filters();
  FILE* pipe = popen(command, "re");  // NOLINT(cert-env33-c): it holds no user's text
  if (pipe == nullptr) throw_errno("run", command, "check the process limit");
  const auto text = read_all(Fd(dup(fileno(pipe))), 256 << 20);
  if (pclose(pipe) != 0 || !text) {
    throw Fault(fmt::format("`{}` failed; run this where Slurm's commands work", command));
  }
  return *text;
}

}  // namespace shmcheck
