#include "store/release.hpp"

#include <algorithm>
#include <csignal>

#include "node/fault.hpp"
#include "node/file_system.hpp"
#include "store/job_directory.hpp"
#include "store/shm_mount.hpp"

namespace shmcheck {
namespace {

constexpr std::chrono::seconds patience(10);  // no launch waits for a clean-up

std::optional<JobRecord> sound_record(const Ledger& ledger, std::uint32_t number) {
  try {
    return ledger.job(number);
  } catch (const Fault& fault) {
    ledger.node();  // throws again if the whole state is a newer plugin's, which stays untouched
    ledger.log(fault.what());
    return std::nullopt;
  }
}

Ledger::Jobs holders(const Ledger& ledger) {
  auto jobs = ledger.jobs();
  for (const auto number : ledger.jobs_with_mounts()) jobs.try_emplace(number);
  return jobs;
}

/// A full /run must not keep /dev/shm from being put back.
void save_if_possible(const Ledger& ledger, const NodeRecord& totals) {
  try {
    ledger.save(totals);
  } catch (const Fault& fault) {
    ledger.log(fault.what());
  }
}

}  // namespace

bool release_job(const Ledger& ledger, const JobId& job, Deadline deadline) {
  auto record = sound_record(ledger, job.number);
  const JobId& id = record ? record->id : job;
  const bool gone = remove_job_directory(id, record ? record->disk_directory : "", deadline);
  remove_private_shm(ledger, job.number);
  if (!gone) {
    ledger.log(fmt::format(
        "job {}: its directory is too large to remove in one go, or holds a mount or another "
        "user's directory; the next sweep or `shmcheck clean` tries again",
        job.number));
  }
  const Fd held = ledger.lock(patience);
  save_if_possible(ledger,
                   ledger.node());  // a corrupt one is rebuilt while this record still exists
  if (gone || !record) {
    ledger.forget(job.number);
  } else {
    record->claims = {};
    ledger.save(*record);
  }
  return gone;
}

void settle_node(const Ledger& ledger, std::uint32_t ended) {
  const Fd held = ledger.lock(patience);
  NodeRecord totals = ledger.node();
  const auto jobs = ledger.jobs();
  totals.claims = Ledger::sum_claims(jobs);

  const FileSystem shm = file_system_at(shm_path);
  totals.site_size = totals.site_size_given(shm.size);
  // The room of a job with a corrupt record is unknown, so none is taken while it runs.
  const bool all_known =
      std::ranges::all_of(jobs, [](const auto& job) { return job.second.has_value(); });
  const Bytes size =
      all_known ? size_after_release(shm, totals.site_size, totals.claims.room) : shm.size;
  if (size != shm.size) {
    totals.previous_size = shm.size;
    totals.set_size = size;
    save_if_possible(ledger, totals);
    resize_shm(size);
  }
  if (size == totals.site_size) {
    totals.set_size = totals.previous_size = 0;
    totals.left_by = 0;
  } else if (all_known && totals.claims.room == 0 && totals.left_by == 0 && ended != 0) {
    totals.left_by = ended;
    ledger.log(left_grown_text(totals, shm));
  }
  save_if_possible(ledger, totals);
}

std::string left_grown_text(const NodeRecord& totals, const FileSystem& shm) {
  return fmt::format(
      "{} {} of files in /dev/shm, which stays above the site's {}; remove them, then run "
      "`shmcheck clean` or wait for the next job's end",
      totals.left_by != 0 ? fmt::format("job {} ended and left", totals.left_by)
                          : "ended jobs left",
      format_size(shm.used()), format_size(totals.site_size));
}

std::vector<JobId> jobs_on_record(const Ledger& ledger) {
  std::vector<JobId> jobs;
  for (const auto& [number, record] : holders(ledger)) {
    jobs.push_back(record ? record->id : JobId{number});
  }
  return jobs;
}

std::vector<JobId> possible_orphans(const Ledger& ledger, std::chrono::seconds quiet) {
  std::vector<JobId> jobs;
  for (const auto& [number, record] : holders(ledger)) {
    if (record && record->stepd > 0 && kill(static_cast<pid_t>(record->stepd), 0) == 0) continue;
    if (ledger.unconfirmed_for(number) >= quiet)
      jobs.push_back(record ? record->id : JobId{number});
  }
  return jobs;
}

}  // namespace shmcheck
