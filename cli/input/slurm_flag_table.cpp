#include <slurm/slurm_version.h>

#include <algorithm>
#include <array>

#include "cli/input/slurm_flags.hpp"

namespace shmcheck {
namespace {

using enum Takes;
using enum Bearing;

constexpr auto table = std::to_array<SlurmFlag>({
    {"account", value, admission, 'A', "ACCOUNT"},
    {"acctg-freq", value},
    {"array", value, none, 'a'},
    {"autocomplete", value, none, 0, "", 2302},
    {"batch", value},
    {"bb", value},
    {"bbf", value},
    {"begin", value, none, 'b'},
    {"chdir", value, none, 'D'},
    {"cluster", value, uncounted},
    {"cluster-constraint", value, uncounted, 0, "CLUSTER_CONSTRAINT"},
    {"clusters", value, uncounted, 'M', "CLUSTERS"},
    {"comment", value},
    {"consolidate-segments", nothing, uncounted, 0, "CONSOLIDATE_SEGMENTS", 2511},
    {"constraint", value, is_counted, 'C', "CONSTRAINT"},
    {"container", value},
    {"container-id", value, none, 0, "", 2302},
    {"container-type", value, none, 0, "", 2605},
    {"context", value},
    {"contiguous", nothing, admission},
    {"core-spec", value, is_counted, 'S', "CORE_SPEC"},
    {"cores-per-socket", value, is_counted},
    {"cpu-freq", value},
    {"cpus-per-gpu", value, uncounted, 0, "CPUS_PER_GPU"},
    {"cpus-per-task", value, is_counted, 'c'},
    {"deadline", value},
    {"delay-boot", value},
    {"dependency", value, none, 'd'},
    {"distribution", value, is_counted, 'm', "DISTRIBUTION"},
    {"error", value, none, 'e'},
    {"exclude", value, is_counted, 'x'},
    {"exclusive", optional_value, is_counted, 0, "EXCLUSIVE"},
    {"export", value},
    {"export-file", value},
    {"external", nothing, uncounted, 0, "", 2505},
    {"extra", value, none, 0, "", 2302},
    {"extra-node-info", value, is_counted, 'B'},
    {"get-user-env", optional_value},
    {"gid", value},
    {"gpu-bind", value},
    {"gpu-freq", value},
    {"gpus", value, uncounted, 'G', "GPUS"},
    {"gpus-per-node", value, is_counted, 0, "GPUS_PER_NODE"},
    {"gpus-per-socket", value, uncounted, 0, "GPUS_PER_SOCKET"},
    {"gpus-per-task", value, uncounted, 0, "GPUS_PER_TASK"},
    {"gres", value, is_counted, 0, "GRES"},
    {"gres-flags", value, admission, 0, "GRES_FLAGS"},
    {"help", nothing, own, 'h'},
    {"hint", value, is_counted, 0, "HINT"},
    {"hold", nothing, none, 'H'},
    {"ignore-pbs", nothing, none, 0, "IGNORE_PBS"},
    {"input", value, none, 'i'},
    {"job-name", value, none, 'J'},
    {"kill-on-invalid-dep", value},
    {"licenses", value, admission, 'L'},
    {"mail-type", value},
    {"mail-user", value},
    {"mcs-label", value, admission},
    {"mem", value, is_counted, 0, "MEM_PER_NODE"},
    {"mem-bind", value},
    {"mem-per-cpu", value, is_counted, 0, "MEM_PER_CPU"},
    {"mem-per-gpu", value, is_counted, 0, "MEM_PER_GPU"},
    {"mem-update", value, uncounted, 0, "", 2605},
    {"mincpus", value, is_counted},
    {"network", value, admission, 0, "NETWORK"},
    {"nice", optional_value},
    {"no-kill", optional_value, none, 'k'},
    {"no-requeue", nothing},
    {"nodefile", value, uncounted, 'F'},
    {"nodelist", value, is_counted, 'w'},
    {"nodes", value, is_counted, 'N'},
    {"ntasks", value, is_counted, 'n'},
    {"ntasks-per-core", value, is_counted},
    {"ntasks-per-gpu", value, uncounted},
    {"ntasks-per-node", value, is_counted},
    {"ntasks-per-socket", value, is_counted},
    {"ntasks-per-tres", value, uncounted},
    {"oom-kill-step", optional_value, none, 0, "", 2411},
    {"open-mode", value},
    {"output", value, none, 'o'},
    {"overcommit", nothing, is_counted, 'O', "OVERCOMMIT"},
    {"oversubscribe", nothing, is_counted, 's'},
    {"parsable", nothing},
    {"partition", value, is_counted, 'p', "PARTITION"},
    {"power", value},
    {"prefer", value, uncounted},
    {"priority", value},
    {"profile", value},
    {"propagate", optional_value},
    {"qos", value, admission, 'q', "QOS"},
    {"quiet", nothing, none, 'Q'},
    {"reboot", nothing, is_counted},
    {"requeue", optional_value},
    {"reservation", value, uncounted, 0, "RESERVATION"},
    {"resources", value, uncounted, 0, "", 2511},
    {"resv-ports", optional_value, none, 0, "", 2405},
    {"segment", value, uncounted, 0, "SEGMENT_SIZE", 2405},
    {"shmcheck", optional_value, own},
    {"signal", value},
    {"sockets-per-node", value, is_counted},
    {"spread-job", nothing, is_counted, 0, "SPREAD_JOB"},
    {"spread-segments", nothing, uncounted, 0, "SPREAD_SEGMENTS", 2511},
    {"stepmgr", nothing, none, 0, "", 2405},
    {"switches", value, admission, 0, "REQ_SWITCH"},
    {"tasks-per-node", value, is_counted},
    {"test-only", nothing},
    {"thread-spec", value, uncounted, 0, "THREAD_SPEC"},
    {"threads-per-core", value, is_counted, 0, "THREADS_PER_CORE"},
    {"time", value, admission, 't', "TIMELIMIT"},
    {"time-min", value, admission},
    {"tmp", value, is_counted},
    {"tres-bind", value, none, 0, "", 2311},
    {"tres-per-task", value, is_counted, 0, "TRES_PER_TASK", 2302},
    {"uid", value},
    {"usage", nothing},
    {"use-min-nodes", nothing, is_counted, 0, "USE_MIN_NODES"},
    {"verbose", nothing, none, 'v'},
    {"version", nothing, none, 'V'},
    {"wait", nothing, none, 'W'},
    {"wait-all-nodes", value},
    {"wckey", value, admission, 0, "WCKEY"},
    {"wrap", value},
});

}  // namespace

std::span<const SlurmFlag> slurm_flags() { return table; }

const SlurmFlag& slurm_flag(std::string_view name) {
  return *std::ranges::find(table, name, &SlurmFlag::name);
}

int built_release() {
  return SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER) * 100 +
         SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER);
}

}  // namespace shmcheck
