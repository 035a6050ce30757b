// The --json forms, which docs/json.md describes. Keys may be added, but none changes its meaning.
#include <nlohmann/json.hpp>

#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/hostlist.hpp"

namespace shmcheck {
namespace {

using Json = nlohmann::ordered_json;

void emit(const Json& json) {
  print_line(json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json known(Bytes size) { return size > 0 && size < unlimited ? Json(size) : Json(); }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json verdict_json(const Verdict& verdict) {
  const auto& [limit, need, has] = verdict.tightest;
  return {{"fits", verdict.store.has_value()},
          {"certain", verdict.certain},
          {"store", verdict.store ? Json(store_name(*verdict.store)) : Json()},
          {"grown", verdict.store && verdict.plan.grow_to > 0},
          {"reason", text_or_null(verdict.reason)},
          {"ranks", verdict.grant.ranks},
          {"memory_bytes", known(verdict.grant.memory)},
          {"need_bytes", need},
          {"capacity_bytes", has < unlimited ? Json(has) : Json()}};
}

Json job_json(const JobRecord& job) {
  return {{"job", job.id.number},
          {"uid", job.id.uid},
          {"store", store_name(job.store)},
          {"checked", job.checked},
          {"usable_bytes", job.usable},
          {"room_bytes", job.claims.room},
          {"reserved_memory_bytes", job.claims.memory},
          {"reserved_shm_bytes", job.claims.shm},
          {"reserved_disk_bytes", job.claims.disk}};
}

Json store_json(const FileSystem& fs, Bytes reserved) {
  return {{"kind", kind_name(fs.kind)},
          {"size_bytes", known(fs.size)},
          {"free_bytes", fs.free < unlimited ? Json(fs.free) : Json()},
          {"reserved_bytes", reserved}};
}

}  // namespace

void print_json(const Estimate& estimate) {
  const auto& [job, node, verdict, print, gadget4_check, flags] = estimate;
  Json json = verdict_json(verdict);
  json.update({{"library", job.library_name},
               {"exact", job.library != Library::any},
               {"declared", verdict.plan.declared},
               {"windows", job.flags.option.windows},
               {"requested_bytes", verdict.plan.asked},
               {"window_file_bytes", print.file.size()},
               {"all_window_files_bytes", print.windows},
               {"free_space_needed_bytes", print.window_space()},
               {"transport_bytes", print.transport},
               {"gadget4_check_bytes", known(gadget4_check)},
               {"sbatch", flags}});
  emit(json);
}

void print_json(const Survey& survey) {
  Json groups = Json::array();
  for (const auto& [verdict, names] : survey.groups) {
    groups.push_back({{"nodes", fold_hosts(names)}, {"count", names.size()}});
    groups.back().update(verdict_json(verdict));
  }
  emit({{"fits", survey.fits},
        {"fitting_nodes", survey.fitting},
        {"total_nodes", survey.total},
        {"groups", groups},
        {"unknown", survey.unknowns}});
}

void print_json(const NodeStatus& status) {
  const auto& totals = status.totals;
  Json shm = store_json(status.shm, totals.claims.shm);
  shm.update(
      {{"site_size_bytes", known(status.site_size)}, {"unaccounted_bytes", status.unaccounted}});
  Json disk = store_json(status.tmp, totals.claims.disk);
  disk.update({{"path", status.tmp_fs}, {"tmp_disk_bytes", known(status.tmp_disk)}});
  Json jobs = Json::array();
  for (const auto& job : status.jobs) jobs.push_back(job_json(job));
  emit({{"node", status.name},
        {"problems", status.problems},
        {"disabled", status.disabled},
        {"memory", store_json({FileSystemKind::memory, status.total_memory, status.free_memory},
                              totals.claims.memory)},
        {"shm", shm},
        {"disk", disk},
        {"jobs", jobs},
        {"stray_directories", status.stray_directories},
        {"grown_jobs", totals.grown_jobs},
        {"disk_jobs", totals.disk_jobs},
        {"rejected_jobs", totals.rejected_jobs}});
}

void print_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const auto& [check, level, text, fix] : findings) {
    list.push_back({{"check", check},
                    {"level", level_name(level)},
                    {"text", text},
                    {"fix", text_or_null(fix)}});
  }
  emit({{"findings", list}});
}

void print_json(const Cleaning& cleaning) {
  emit({{"released_jobs", cleaning.released},
        {"unfinished_jobs", cleaning.running},
        {"removed_directories", cleaning.removed_directories},
        {"shm_before_bytes", known(cleaning.shm_before)},
        {"shm_after_bytes", known(cleaning.shm_after)},
        {"problems", cleaning.problems}});
}

}  // namespace shmcheck
