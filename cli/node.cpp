// shmcheck node: this node's stores and reservations. It exits 1 where an admin must act.
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "node/memory.hpp"
#include "node/this_node.hpp"
#include "store/leftovers.hpp"
#include "store/release.hpp"

namespace shmcheck {
namespace {

Ledger::Jobs read_state(const Ledger& ledger, NodeStatus& status) {
  try {
    {
      const Fd held = ledger.lock();  // or a resize in progress would look like a leftover
      status.totals = ledger.node();
      status.shm = file_system_at(shm_path);
    }
    return ledger.jobs();
  } catch (const Fault& fault) {
    status.problems.emplace_back(fault.what());
    return {};
  }
}

void find_shm_problems(NodeStatus& status) {
  if (status.shm.kind != FileSystemKind::memory) {
    status.problems.emplace_back("/dev/shm is not a writable tmpfs; mount one there");
  } else if (status.totals.is_left_grown(status.shm.size)) {
    status.problems.push_back(left_grown_text(status.totals, status.shm));
  }
}

NodeStatus read_status(const ThisNode& node) {
  const Memory memory = read_memory();
  NodeStatus status{.name = node.name,
                    .shm = file_system_at(shm_path),
                    .tmp_fs = node.tmp_fs,
                    .tmp = file_system_at(node.tmp_fs),
                    .tmp_disk = node.tmp_disk,
                    .total_memory = memory.total,
                    .free_memory = memory.available,
                    .disabled = is_disabled()};
  const auto ledger = Ledger::open(complain);
  const auto jobs = ledger ? read_state(*ledger, status) : Ledger::Jobs{};
  for (const auto& [number, record] : jobs) {
    if (record) {
      status.jobs.push_back(*record);
    } else {
      status.problems.push_back(fmt::format(
          "job {}'s record is corrupt; run `shmcheck clean` once it has ended", number));
    }
  }
  status.site_size = status.totals.site_size_given(status.shm.size);
  status.unaccounted = unaccounted_shm(jobs);
  // Any user can make one of these, so they must not fail a health check.
  for (const auto& stray : stray_directories(jobs, node.tmp_fs))
    status.stray_directories.push_back(stray.path);
  find_shm_problems(status);
  return status;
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
      {{status.name, "SIZE", "FREE", "RESERVED"},
       {"memory", format_size(status.total_memory), format_size(status.free_memory),
        format_size(claims.memory)},
       store_row(shm_path, status.shm, claims.shm,
                 fmt::format("site's size {}; {} belongs to no job", format_size(status.site_size),
                             format_size(status.unaccounted))),
       store_row(status.tmp_fs, status.tmp, claims.disk,
                 fmt::format("{}; TmpDisk {}", kind_name(status.tmp.kind),
                             status.tmp_disk > 0 ? format_size(status.tmp_disk) : "not set"))},
      "lrrrl");
}

void print_jobs(const std::vector<JobRecord>& jobs) {
  std::vector<Row> rows{{"JOB", "UID", "STORE", "MAY USE", "MEMORY", "SHM", "DISK"}};
  for (const auto& job : jobs) {
    rows.push_back({std::to_string(job.id.number), std::to_string(job.id.uid),
                    std::string(store_name(job.store)), format_size(job.usable),
                    format_size(job.claims.memory), format_size(job.claims.shm),
                    format_size(job.claims.disk)});
  }
  print_line();
  print_table(rows, "rrlrrrr");
}

void print_text(const NodeStatus& status) {
  // First, since NHC gives the start of the output as its reason.
  for (const auto& problem : status.problems)
    print_line(toned(Tone::bad, "problem") + ": " + problem);
  print_stores(status);
  if (!status.jobs.empty()) print_jobs(status.jobs);
  const auto& totals = status.totals;
  print_line(fmt::format("\nSince boot: grown for {}, {} on disk, {} rejected.",
                         counted(totals.grown_jobs, "job"), totals.disk_jobs,
                         totals.rejected_jobs));
  if (status.disabled) print_line(fmt::format("Switched off by {}/disabled.", state_path));
  for (const auto& path : status.stray_directories) {
    print_line(fmt::format("{} belongs to no job here; `shmcheck clean` removes it.", path));
  }
}

}  // namespace

Result<Exit> run_node(const Arguments& arguments) {
  const NodeStatus status = read_status(describe_this_node(SlurmConf::find(), arguments.node));
  if (arguments.prometheus) {
    print_metrics(status);
    return Exit::good;  // problems are a metric, and a collector must not drop the file for them
  }
  arguments.json ? print_json(status) : print_text(status);
  return status.problems.empty() ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
