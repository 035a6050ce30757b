// The --json forms of `node`, `doctor` and `clean`, which docs/json.md describes.
#include "cli/node_reports.hpp"
#include "cli/output/json.hpp"
#include "node/clock.hpp"

namespace shmcheck {
namespace {

Json job_json(const JobStatus& status) {
  const JobRecord& job = status.record;
  return {{"job", job.id.number},
          {"uid", job.id.uid},
          {"store", job.store ? Json(store_name(*job.store)) : Json()},
          {"checked", job.checked},
          {"usable_bytes", job.usable},
          {"used_bytes", known(status.used)},
          {"peak_bytes", known(status.peak())},
          {"room_bytes", job.claims.room},
          {"reserved_memory_bytes", job.claims.memory},
          {"reserved_shm_bytes", job.claims.shm},
          {"reserved_disk_bytes", job.claims.disk}};
}

Json store_json(const FileSystem& fs, Bytes reserved) {
  return {{"kind", kind_name(fs.kind)},
          {"size_bytes", known(unless_zero(fs.size))},
          {"free_bytes", known(fs.free)},
          {"reserved_bytes", reserved}};
}

Json leftovers_json(const OwnersLeftovers& owner) {
  return {{"uid", owner.uid},
          {"size_bytes", owner.size},
          {"entries", owner.entries},
          {"age_seconds",
           std::chrono::floor<std::chrono::seconds>(file_clock_now() - owner.oldest).count()},
          {"largest", owner.largest}};
}

Json list_of(const auto& items, auto&& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

}  // namespace

void print_json(const NodeStatus& status) {
  const auto& totals = status.totals;
  Json shm = store_json(status.shm, totals.claims.shm);
  shm.update(
      {{"site_size_bytes", known(status.site_size)}, {"unaccounted_bytes", status.unaccounted}});
  Json disk = store_json(status.disk, totals.claims.disk);
  disk.update({{"path", status.disk_path}, {"tmp_disk_bytes", known(status.node.tmp_disk)}});
  emit(
      {{"node", status.node.name},
       {"problems", status.problems},
       {"disabled", status.disabled},
       {"memory", store_json({FileSystemKind::memory, status.memory.total, status.memory.available},
                             totals.claims.memory)},
       {"shm", shm},
       {"disk", disk},
       {"jobs", list_of(status.jobs, job_json)},
       {"leftovers", list_of(status.leftovers, leftovers_json)},
       {"stray_directories", status.stray_directories},
       {"grown_jobs", totals.counters.grown_jobs},
       {"disk_jobs", totals.counters.disk_jobs},
       {"rejected_jobs", totals.counters.rejected_jobs},
       {"oversized_jobs", totals.counters.oversized_jobs},
       {"trimmed_bytes", totals.counters.trimmed_bytes},
       {"faults", status.faults}});
}

void print_json(const std::vector<Finding>& findings) {
  emit({{"findings", list_of(findings, [](const Finding& found) {
           return Json{{"check", found.check},
                       {"level", level_name(found.level)},
                       {"text", found.text},
                       {"fix", text_or_null(found.fix)}};
         })}});
}

void print_json(const Cleaning& cleaning) {
  emit({{"released_jobs", cleaning.released},
        {"unfinished_jobs", cleaning.running},
        {"removed_directories", cleaning.removed_directories},
        {"removed_leftovers",
         list_of(cleaning.removed_leftovers, [](const Entry& entry) { return entry.path; })},
        {"shm_before_bytes", known(cleaning.shm_before)},
        {"shm_after_bytes", known(cleaning.shm_after)},
        {"problems", cleaning.problems}});
}

}  // namespace shmcheck
