#include "node/limits.hpp"

#include <array>

#include "model/text.hpp"
#include "node/slurm_conf.hpp"

#ifdef SHMCHECK_LIBCGROUP
#include <libcgroup.h>

#include "node/shared_library.hpp"
#endif

namespace shmcheck {

Confinement read_confinement() {
  const auto conf = SlurmConf::find_cgroup_conf();
  if (!conf) return {};
  const auto is_whole = [&](std::string_view percentage) {
    return to_number(key_value(conf->setting(percentage, "100"), '.').key) >= 100U;
  };
  const auto constrained = lower(conf->setting("constrainramspace"));
  const bool constrains = (constrained == "yes" || constrained == "true" || constrained == "1") &&
                          !same_word(conf->setting("cgroupplugin"), "disabled");
  return {constrains, constrains && !(is_whole("allowedramspace") && is_whole("maxrampercent"))};
}

#ifdef SHMCHECK_LIBCGROUP

MemoryLimits read_memory_limits(const StepCgroup& cgroup) {
  const SharedLibrary library(SHMCHECK_LIBCGROUP);
  // Its default logger writes to stdout, which here is the job's.
  SHMCHECK_FUNCTION(library, cgroup_set_logger)
  ([](void*, int, const char*, va_list) {}, 0, nullptr);
  if (const int error = SHMCHECK_FUNCTION(library, cgroup_init)(); error != 0) {
    throw Fault(fmt::format("libcgroup cannot start: {}; check the mounts under /sys/fs/cgroup",
                            SHMCHECK_FUNCTION(library, cgroup_strerror)(error)));
  }
  const auto limit_of = [&](const std::string& path) {
    std::string file = cgroup.unified ? "memory.max" : "memory.limit_in_bytes";
    std::array<char, 32> text{};
    void* handle = nullptr;
    SHMCHECK_FUNCTION(library, cgroup_read_value_begin)
    ("memory", path.c_str(), file.data(), &handle, text.data(), text.size());
    if (handle != nullptr) SHMCHECK_FUNCTION(library, cgroup_read_value_end)(&handle);
    return to_number(trim(text.data()));  // "max", or no such file, means no limit
  };
  return {limit_of(cgroup.job), limit_of(cgroup.step)};
}

#else

MemoryLimits read_memory_limits(const StepCgroup& /*cgroup*/) { return {}; }

#endif

}  // namespace shmcheck
