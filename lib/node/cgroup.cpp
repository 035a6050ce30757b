#include "node/cgroup.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "model/text.hpp"

namespace shmcheck {
namespace {

/// The number after `name` at the start of a line.
std::optional<std::uint64_t> statistic(std::string_view text, std::string_view name) {
  for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const auto rest = text.substr(at + name.size());
    if ((at == 0 || text[at - 1] == '\n') && rest.starts_with(' ')) {
      return to_number(trim(rest.substr(0, rest.find('\n'))));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string StepCgroup::directory(const std::string& path) const {
  return (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory") + path;
}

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
  // On v2 slurmstepd sits in step_N/slurm, and the limit is on its sibling.
  return StepCgroup{
      unified, std::string(path.substr(0, step)),
      std::string(path.substr(0, path.find('/', step + 1))) + (unified ? "/user" : "")};
}

std::optional<StepCgroup> own_step_cgroup() {
  return find_step_cgroup(read_file("/proc/self/cgroup").value_or(""));
}

std::optional<Sample> parse_sample(std::string_view statistics) {
  // v1 counts what lies beneath a cgroup only in its totals.
  if (const auto shared = statistic(statistics, "total_shmem")) {
    return Sample{*shared, statistic(statistics, "total_rss").value_or(0)};
  }
  if (const auto shared = statistic(statistics, "shmem")) {
    return Sample{*shared, statistic(statistics, "anon").value_or(0)};
  }
  return std::nullopt;
}

std::optional<Sample> read_sample(const std::string& directory) {
  if (directory.empty()) return std::nullopt;
  return parse_sample(read_file(directory + "/memory.stat").value_or(""));
}

std::optional<Sample> read_sample(const StepCgroup& cgroup) {
  const Sample step = read_sample(cgroup.directory(cgroup.step)).value_or(Sample{});
  const auto job = read_sample(cgroup.directory(cgroup.job));
  if (!job) return std::nullopt;
  return Sample{std::max(job->shared, step.shared), std::max(job->own, step.own)};
}

std::vector<pid_t> cgroup_processes(const std::string& directory) {
  std::vector<pid_t> pids;
  const auto members = read_file(directory + "/cgroup.procs");
  if (!members) return pids;
  for (const auto word : words(*members))
    pids.push_back(static_cast<pid_t>(to_number(word).value_or(0)));
  for (const auto& name : names_in(directory)) {
    if (contains(name, ".") || name == "tasks") continue;  // a control file
    const auto below = cgroup_processes(fmt::format("{}/{}", directory, name));
    pids.insert(pids.end(), below.begin(), below.end());
  }
  return pids;
}

MemoryAlarm::MemoryAlarm(const StepCgroup& cgroup) : unified_(cgroup.unified) {
  const auto open_file = [&](const char* name, int mode) {
    return Fd(open((cgroup.directory(cgroup.step) + name).c_str(), mode | O_CLOEXEC));
  };
  if (unified_) {
    source_ = open_file("/memory.events", O_RDONLY);
    return;
  }
  // v1 tells a cgroup when it, or one above it, runs out.
  source_ = Fd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  const Fd control = open_file("/memory.oom_control", O_RDONLY);
  dprintf(open_file("/cgroup.event_control", O_WRONLY).get(), "%d %d", source_.get(),
          control.get());
}

pollfd MemoryAlarm::watched() const {
  return {source_.get(), static_cast<short>(unified_ ? POLLPRI : POLLIN), 0};
}

bool MemoryAlarm::has_rung() {
  if (!unified_) {
    eventfd_t count = 0;
    return eventfd_read(source_.get(), &count) == 0;
  }
  std::array<char, 256> text{};
  const auto size = pread(source_.get(), text.data(), text.size(), 0);
  const auto kills =
      statistic({text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))}, "oom_kill");
  return kills > std::exchange(kills_, kills.value_or(kills_));
}

}  // namespace shmcheck
