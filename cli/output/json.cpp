// The --json forms of `estimate` and `nodes`, which docs/json.md describes.
#include "cli/output/json.hpp"

#include "cli/reports.hpp"
#include "model/hostlist.hpp"

namespace shmcheck {
namespace {

Json verdict_json(const JobVerdict& verdict) {
  const auto& [limit, need, has] = verdict.tightest;
  return {{"fits", verdict.store.has_value()},
          {"certain", verdict.certain},
          {"store", verdict.store ? Json(store_name(*verdict.store)) : Json()},
          {"grown", verdict.store && verdict.grown},
          {"reason", text_or_null(verdict.reason)},
          {"ranks", verdict.grant.ranks},
          {"memory_bytes", known(unless_zero(verdict.grant.memory))},
          {"need_bytes", need},
          {"capacity_bytes", has < unlimited ? Json(has) : Json()}};
}

}  // namespace

void print_json(const Estimate& estimate) {
  const auto& [job, node, verdict, print, gadget4_check, flags] = estimate;
  Json json = verdict_json(verdict);
  json.update({{"library", job.library_name},
               {"exact", job.library != Library::any},
               {"declared", verdict.decision.declared},
               {"windows", job.flags.option.windows},
               {"requested_bytes", verdict.decision.asked},
               {"window_file_bytes", print.file.size()},
               {"all_window_files_bytes", print.windows},
               {"free_space_needed_bytes", print.window_space()},
               {"transport_bytes", print.transport},
               {"gadget4_check_bytes", known(unless_zero(gadget4_check))},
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

}  // namespace shmcheck
