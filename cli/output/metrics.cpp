// Prometheus's text format. No label holds a job id, a path or any other text from outside.
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"

namespace shmcheck {
namespace {

struct Sample {
  std::string_view store;  ///< the one label; empty for none
  std::uint64_t value;
};

std::string metric(std::string_view name, std::string_view help,
                   std::initializer_list<Sample> samples) {
  auto text = fmt::format("# HELP shmcheck_{0} {1}\n# TYPE shmcheck_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
  for (const auto& [store, value] : samples) {
    text += fmt::format("shmcheck_{}{} {}\n", name,
                        store.empty() ? "" : fmt::format("{{store=\"{}\"}}", store), value);
  }
  return text;
}

}  // namespace

void print_metrics(const NodeStatus& status) {
  const auto& totals = status.totals;
  print(
      metric(
          "size_bytes", "Size of each store.",
          {{"memory", status.total_memory}, {"shm", status.shm.size}, {"disk", status.tmp.size}}) +
      metric(
          "free_bytes", "Free space in each store.",
          {{"memory", status.free_memory}, {"shm", status.shm.free}, {"disk", status.tmp.free}}) +
      metric("reserved_bytes", "What running jobs have reserved of each store.",
             {{"memory", totals.claims.memory},
              {"shm", totals.claims.shm},
              {"disk", totals.claims.disk}}) +
      metric("shm_site_size_bytes", "Size that /dev/shm is put back to.",
             {{"", status.site_size}}) +
      metric("shm_unaccounted_bytes", "Use of /dev/shm by users without a job here.",
             {{"", status.unaccounted}}) +
      metric("jobs", "Jobs on record.", {{"", status.jobs.size()}}) +
      metric("stray_directories", "Job directories without a record.",
             {{"", status.stray_directories.size()}}) +
      metric("problems", "Problems that need an admin.", {{"", status.problems.size()}}) +
      metric("disabled", "1 where the disable file exists.", {{"", status.disabled ? 1U : 0U}}) +
      metric("grown_jobs_total", "Jobs that /dev/shm was grown for.", {{"", totals.grown_jobs}}) +
      metric("disk_jobs_total", "Jobs whose windows were moved to disk.",
             {{"", totals.disk_jobs}}) +
      metric("rejected_jobs_total", "Jobs and steps that this node rejected.",
             {{"", totals.rejected_jobs}}));
}

}  // namespace shmcheck
