// Prometheus's text format. No label holds a path or any other text from outside.
#include <functional>
#include <map>

#include "cli/node_reports.hpp"
#include "cli/output/terminal.hpp"

namespace shmcheck {
namespace {

/// By the text of their labels, so that a job on two of a host's nodes is one sample.
using Samples = std::map<std::string, std::uint64_t>;

std::string metric(std::string_view name, std::string_view help, const Samples& samples) {
  auto text = fmt::format("# HELP shmcheck_{0} {1}\n# TYPE shmcheck_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
  for (const auto& [labels, value] : samples)
    text += fmt::format("shmcheck_{}{} {}\n", name, labels, value);
  return text;
}

std::string metric(std::string_view name, std::string_view help, std::uint64_t value) {
  return metric(name, help, Samples{{"", value}});
}

Samples by_store(Bytes memory, Bytes shm, Bytes disk) {
  return {{R"({store="memory"})", memory}, {R"({store="shm"})", shm}, {R"({store="disk"})", disk}};
}

/// What is unknown has no sample. Prometheus keeps the label "job" for itself.
Samples by_job(const NodeStatus& status, auto&& figure) {
  Samples samples;
  for (const auto& job : status.jobs) {
    if (const std::optional<Bytes> value = std::invoke(figure, job)) {
      samples[fmt::format(R"({{jobid="{}",uid="{}"}})", job.record.id.number, job.record.id.uid)] +=
          *value;
    }
  }
  return samples;
}

}  // namespace

void print_metrics(const NodeStatus& status) {
  const auto& claims = status.totals.claims;
  const auto& counters = status.totals.counters;
  print(metric("size_bytes", "Size of each store.",
               by_store(status.memory.total, status.shm.size, status.disk.size)) +
        metric("free_bytes", "Free space in each store.",
               by_store(status.memory.available, status.shm.free, status.disk.free)) +
        metric("reserved_bytes", "What running jobs have reserved of each store.",
               by_store(claims.memory, claims.shm, claims.disk)) +
        metric("shm_site_size_bytes", "Size that /dev/shm is put back to.", status.site_size) +
        metric("shm_unaccounted_bytes", "Use of /dev/shm by no job.", status.unaccounted) +
        metric("jobs", "Jobs on record.", status.jobs.size()) +
        metric("job_used_bytes", "Shared memory that each job holds.",
               by_job(status, &JobStatus::used)) +
        metric("job_peak_bytes", "The most that each job was seen to hold.",
               by_job(status, &JobStatus::peak)) +
        metric("stray_directories", "Job directories without a record.",
               status.stray_directories.size()) +
        metric("problems", "Problems that need an admin.", status.problems.size()) +
        metric("disabled", "1 where the disable file exists.", status.disabled ? 1U : 0U) +
        metric("grown_jobs_total", "Jobs that /dev/shm was grown for.", counters.grown_jobs) +
        metric("disk_jobs_total", "Jobs whose windows were moved to disk.", counters.disk_jobs) +
        metric("rejected_jobs_total", "Jobs and steps that this node rejected.",
               counters.rejected_jobs) +
        metric("oversized_jobs_total", "Jobs whose peak a stock /dev/shm could not have held.",
               counters.oversized_jobs) +
        metric("trimmed_bytes_total", "Leftovers removed from /dev/shm.", counters.trimmed_bytes) +
        metric("faults_total", "Times that the plugin could not do its work.", status.faults));
}

}  // namespace shmcheck
