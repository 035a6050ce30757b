#include "node/cgroup.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "node/files.hpp"
#include "node/slurm_conf.hpp"

#ifdef SHMCHECK_LIBCGROUP
#include <libcgroup.h>

#include "node/shared_library.hpp"
#endif

namespace shmcheck {

std::optional<StepCgroup> find_step_cgroup(std::string_view membership) {
  // Each line is "ID:CONTROLLERS:PATH". On a hybrid node, a v1 memory line beats the v2 line.
  std::string_view path;
  bool unified = true;
  for (const auto line : lines(membership)) {
    const auto [controllers, place] = key_value(key_value(line, ':').value.value_or(""), ':');
    const auto names = split(controllers, ",");
    const bool has_memory = std::ranges::find(names, "memory") != names.end();
    if (has_memory || (names.empty() && unified)) path = place.value_or("");
    if (has_memory) unified = false;
  }
  const auto step = path.rfind("/step_");
  if (step == std::string_view::npos) return std::nullopt;
  return StepCgroup{unified, std::string(path.substr(0, step)),
                    std::string(path.substr(0, path.find('/', step + 1)))};
}

std::optional<StepCgroup> own_step_cgroup() {
  return find_step_cgroup(read_file("/proc/self/cgroup").value_or(""));
}

bool limits_may_undercut_grants() {
  const auto conf = SlurmConf::find_cgroup_conf();
  const auto is_whole = [&](std::string_view percentage) {
    return to_number(key_value(conf->setting(percentage, "100"), '.').key) >= 100U;
  };
  return conf && !(is_whole("allowedramspace") && is_whole("maxrampercent"));
}

#ifdef SHMCHECK_LIBCGROUP

MemoryLimits read_memory_limits() {
  const auto cgroup = own_step_cgroup();
  if (!cgroup) return {};
  const SharedLibrary library(SHMCHECK_LIBCGROUP);
  // Its default logger writes to stdout, which here is the job's.
  SHMCHECK_FUNCTION(library, cgroup_set_logger)
  ([](void*, int, const char*, va_list) {}, 0, nullptr);
  if (const int error = SHMCHECK_FUNCTION(library, cgroup_init)(); error != 0) {
    throw Fault(fmt::format("libcgroup cannot start: {}; check the mounts under /sys/fs/cgroup",
                            SHMCHECK_FUNCTION(library, cgroup_strerror)(error)));
  }
  const auto limit_of = [&](const std::string& path) {
    std::string file = cgroup->unified ? "memory.max" : "memory.limit_in_bytes";
    std::array<char, 32> text{};
    void* handle = nullptr;
    SHMCHECK_FUNCTION(library, cgroup_read_value_begin)
    ("memory", path.c_str(), file.data(), &handle, text.data(), text.size());
    if (handle != nullptr) SHMCHECK_FUNCTION(library, cgroup_read_value_end)(&handle);
    // "max", or no such file where the controller is off, means no limit.
    return std::min(to_number(trim(text.data())).value_or(unlimited), unlimited);
  };
  // On v2 slurmstepd sits in step_N/slurm, and the limit is on its sibling.
  return {limit_of(cgroup->job), limit_of(cgroup->step + (cgroup->unified ? "/user" : ""))};
}

#else

MemoryLimits read_memory_limits() { return {}; }

#endif

}  // namespace shmcheck
