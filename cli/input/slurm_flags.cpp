#include "cli/input/slurm_flags.hpp"

#include <algorithm>
#include <array>

#include "model/layout.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

constexpr std::uint32_t most_tasks = 100'000'000;

template <auto field, std::uint32_t most = most_ranks>
Result<void> read_count(JobFlags& flags, std::string_view value) {
  return assign(flags.booking.*field, parse_count(value, 1, most));
}

/// Of a range, the fewest nodes put the most ranks on each.
Result<void> read_nodes(JobFlags& flags, std::string_view value) {
  return read_count<&Booking::nodes, most_tasks>(flags, key_value(value, '-').key);
}

template <auto field>
Result<void> read_memory_flag(JobFlags& flags, std::string_view value) {
  flags.booking.memory = flags.booking.memory_per_cpu = std::nullopt;
  return assign(flags.booking.*field,
                parse_size(value).map([](Bytes size) { return round_up(size, MiB); }));
}

Result<void> read_hint(JobFlags& flags, std::string_view value) {
  const auto hint = lower(trim(value));
  if (hint == "nomultithread" || hint == "compute_bound" || hint == "memory_bound") {
    flags.booking.threads_per_core = 1;
  } else if (hint == "multithread") {
    flags.booking.threads_per_core = 0;
  } else {
    return refuse(
        "{} is not a hint; write nomultithread, multithread, compute_bound or memory_bound",
        quoted_text(value));
  }
  return {};
}

/// The other values keep a node from other users, but do not book all of it.
Result<void> read_exclusive(JobFlags& flags, std::string_view value) {
  flags.booking.exclusive = !same_word(value, "user") && !same_word(value, "mcs");
  return {};
}

Result<void> read_partition(JobFlags& flags, std::string_view value) {
  flags.partition = trim(value);
  return {};
}

Result<void> read_option(JobFlags& flags, std::string_view value) {
  flags.option_text = value;
  return assign(flags.option, parse_job_option(value));
}

constexpr std::array table{
    SlurmFlag{"nodes", 'N', "N", "nodes", read_nodes},
    SlurmFlag{"ntasks", 'n', "N", "ranks in all", read_count<&Booking::tasks, most_tasks>},
    SlurmFlag{"ntasks-per-node", 0, "N", "ranks on each node",
              read_count<&Booking::tasks_per_node>},
    SlurmFlag{"cpus-per-task", 'c', "N", "CPUs for each rank", read_count<&Booking::cpus_per_task>},
    SlurmFlag{"threads-per-core", 0, "N", "hardware threads to use of each core",
              read_count<&Booking::threads_per_core>},
    SlurmFlag{"hint", 0, "HINT", "nomultithread counts each core once", read_hint},
    SlurmFlag{"mem", 0, "SIZE", "memory on each node", read_memory_flag<&Booking::memory>},
    SlurmFlag{"mem-per-cpu", 0, "SIZE", "memory for each usable CPU",
              read_memory_flag<&Booking::memory_per_cpu>},
    SlurmFlag{"exclusive", 0, "", "whole nodes", read_exclusive},
    SlurmFlag{"partition", 'p', "NAME", "partition", read_partition},
    SlurmFlag{"shmcheck", 0, "", "as for sbatch: --shmcheck=SIZE, --shmcheck=per-rank=SIZE, ...",
              read_option},
};

}  // namespace

std::span<const SlurmFlag> slurm_flags() { return table; }

Result<void> apply_flags(JobFlags& flags, const std::vector<FlagUse>& uses) {
  std::string_view memory_flag;
  for (const auto& [flag, value, place] : uses) {
    if (flag->name.starts_with("mem")) {
      if (!memory_flag.empty() && memory_flag != flag->name) {
        return refuse("{}--mem and --mem-per-cpu exclude each other; keep one", place);
      }
      memory_flag = flag->name;
    }
    if (const auto read = flag->read(flags, value); !read) {
      const bool names_itself = flag->name == "shmcheck";
      return refuse("{}{}{}", place, names_itself ? "" : fmt::format("--{}: ", flag->name),
                    read.error());
    }
  }
  return {};
}

}  // namespace shmcheck
