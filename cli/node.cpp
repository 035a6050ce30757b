// shmcheck node: this node's stores, jobs and leftovers. It exits 1 where an admin must act.
#include "cli/commands.hpp"
#include "cli/node_status.hpp"
#include "cli/output/terminal.hpp"
#include "model/text.hpp"
#include "node/clock.hpp"
#include "node/file_system.hpp"
#include "report/leftover_text.hpp"
#include "store/ledger.hpp"

namespace shmcheck {
namespace {

std::string size_or(std::optional<Bytes> size, const char* otherwise) {
  return size ? format_size(*size) : otherwise;
}

Row store_row(const std::string& name, const FileSystem& fs, Bytes reserved,
              const std::string& remark) {
  if (!fs.is_local()) return {name, "", "", "", std::string(kind_name(fs.kind))};
  if (fs.size >= unlimited) return {name, "unlimited", "", format_size(reserved), remark};
  return {name, format_size(fs.size), format_size(fs.free), format_size(reserved), remark};
}

void print_stores(const NodeStatus& status) {
  const auto& claims = status.totals.claims;
  print_table(
      {{status.node.name, "SIZE", "FREE", "RESERVED"},
       {"memory", format_size(status.memory.total), format_size(status.memory.available),
        format_size(claims.memory)},
       store_row(shm_path, status.shm, claims.shm,
                 fmt::format("site's size {}; {} belongs to no job", format_size(status.site_size),
                             format_size(status.unaccounted))),
       store_row(status.disk_path, status.disk, claims.disk,
                 fmt::format("{}; TmpDisk {}", kind_name(status.disk.kind),
                             size_or(status.node.tmp_disk, "not set")))},
      "lrrrl");
}

void print_jobs(const std::vector<JobStatus>& jobs) {
  std::vector<Row> rows{
      {"JOB", "UID", "STORE", "MAY USE", "USES", "PEAK", "MEMORY", "SHM", "DISK"}};
  for (const auto& status : jobs) {
    const JobRecord& job = status.record;
    rows.push_back({std::to_string(job.id.number), std::to_string(job.id.uid),
                    std::string(job.store ? store_name(*job.store) : "-"),
                    job.store ? format_size(job.usable) : "-", size_or(status.used, "unknown"),
                    size_or(status.peak(), "unknown"), format_size(job.claims.memory),
                    format_size(job.claims.shm), format_size(job.claims.disk)});
  }
  print_line();
  print_table(rows, "rrlrrrrrr");
}

void print_leftovers(const std::vector<OwnersLeftovers>& owners) {
  std::vector<Row> rows{{"LEFT BY UID", "SIZE", "ENTRIES", "OLDEST", "LARGEST"}};
  for (const auto& owner : owners) {
    rows.push_back(
        {std::to_string(owner.uid), format_size(owner.size), std::to_string(owner.entries),
         age_text(std::chrono::floor<std::chrono::seconds>(file_clock_now() - owner.oldest)),
         printable(owner.largest)});
  }
  print_line();
  print_table(rows, "rrrrl");
}

void print_text(const NodeStatus& status) {
  // First, for a health check that gives the start of the output as its reason.
  for (const auto& problem : status.problems)
    print_line(toned(Tone::bad, "problem") + ": " + problem);
  print_stores(status);
  if (!status.jobs.empty()) print_jobs(status.jobs);
  if (!status.leftovers.empty()) print_leftovers(status.leftovers);
  const auto& counters = status.totals.counters;
  print_line(
      fmt::format("\nSince boot: grown for {}, {} above the site's size, {} on disk, {} rejected; "
                  "{} trimmed; {}.",
                  counted(counters.grown_jobs, "job"), counters.oversized_jobs, counters.disk_jobs,
                  counters.rejected_jobs, format_size(counters.trimmed_bytes),
                  counted(status.faults, "fault")));
  if (status.disabled) print_line(fmt::format("Switched off by {}/disabled.", state_path));
  for (const auto& path : status.stray_directories) {
    print_line(
        fmt::format("{} belongs to no job here; `shmcheck clean` removes it.", printable(path)));
  }
}

}  // namespace

Result<Exit> run_node(const Arguments& arguments) {
  const NodeStatus status = read_node_status(read_node_site(arguments.node));
  if (arguments.prometheus) {
    print_metrics(status);
    return Exit::good;  // problems are a metric, and a collector must not drop the file for them
  }
  arguments.json ? print_json(status) : print_text(status);
  return status.problems.empty() ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
