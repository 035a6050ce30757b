// shmcheck clean: does what a job's end does, for all that ended jobs left on this node.
#include <unistd.h>

#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/input/slurm_command.hpp"
#include "cli/node_status.hpp"
#include "cli/output/terminal.hpp"
#include "model/text.hpp"
#include "node/fault.hpp"
#include "report/leftover_text.hpp"
#include "store/disk_store.hpp"
#include "store/tidy.hpp"

namespace shmcheck {
namespace {

std::vector<ActiveJob> list_active_jobs(const JobQuery& /*query*/) {
  setenv("SLURM_TIME_FORMAT", "%s", 1);
  const auto listing = run_slurm_command(
      "squeue --local --all --noheader --states=R,S,CF,CG --format=%A/%U/%S/%t/%N");
  std::vector<ActiveJob> jobs;
  for (const auto line : words(listing)) {
    const auto fields = split(line, "/");
    const auto number = [&](std::size_t index) {
      return parse_count(fields[index], 0, UINT32_MAX);
    };
    if (fields.size() < 4 || !number(0) || !number(1)) {
      throw Fault(fmt::format("squeue printed {} for a job; check which squeue is on the PATH",
                              quoted_text(line)));
    }
    jobs.push_back({{*number(0), *number(1)},
                    std::string(fields.size() > 4 ? fields[4] : ""),
                    time_of(number(2).value_or(0), 0),
                    fields[3] == "CG"});
  }
  return jobs;
}

Cleaning clean(const NodeSite& site) {
  const ShmMount shm;
  Cleaning cleaning{.shm_before = shm.read().size};
  const Ledger ledger = Ledger::create([](const std::string& /*line*/) {});
  const Tidied done =
      tidy_node({ledger, shm}, {.policy = site.active_policy(),
                                .node = site.node.is_listed ? site.node.name : "",
                                .cluster = site.node.cluster,
                                .ask_controller = list_active_jobs,
                                .disk_places = disk_places(site.policy, site.node.tmp_fs),
                                .deadline = in(std::chrono::minutes(10))});
  if (!done.faults.empty()) throw Fault(done.faults.front());
  const NodeStatus status = read_node_status(site);
  cleaning.released = done.released;
  cleaning.removed_directories = done.removed_directories;
  cleaning.removed_leftovers = done.removed_leftovers;
  cleaning.shm_after = status.shm.size;
  cleaning.problems = status.problems;
  for (const auto& job : status.jobs) cleaning.running.push_back(job.record.id.number);
  for (const auto job : done.unfinished) {
    cleaning.problems.push_back(
        fmt::format("job {}'s directory remains; unmount or remove what others put in it", job));
  }
  return cleaning;
}

void print_text(const Cleaning& cleaning) {
  std::vector<std::string> lines;
  lines.reserve(cleaning.released.size());
  for (const auto job : cleaning.released) lines.push_back(fmt::format("Released job {}.", job));
  for (const auto& path : cleaning.removed_directories)
    lines.push_back(fmt::format("Removed {}.", printable(path)));
  for (const auto& entry : cleaning.removed_leftovers)
    lines.push_back(fmt::format("Removed {}.", entry_text(entry)));
  if (cleaning.shm_after != cleaning.shm_before) {
    lines.push_back(fmt::format("Resized /dev/shm from {} to {}.", format_size(cleaning.shm_before),
                                format_size(cleaning.shm_after)));
  }
  print_line(lines.empty() ? "Nothing to release." : join(lines, "\n"));
  if (!cleaning.running.empty())
    print_line(fmt::format("Left {} alone.", counted(cleaning.running.size(), "unfinished job")));
  for (const auto& problem : cleaning.problems)
    print_line(toned(Tone::bad, "problem") + ": " + problem);
}

}  // namespace

Result<Exit> run_clean(const Arguments& arguments) {
  if (geteuid() != 0) throw Fault("only root can release other users' jobs; run as root");
  const Cleaning cleaning = clean(read_node_site(arguments.node));
  arguments.json ? print_json(cleaning) : print_text(cleaning);
  return cleaning.problems.empty() ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
