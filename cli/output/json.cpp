// The --json forms of `estimate` and `nodes`, which docs/json.md describes.
#include "cli/output/json.hpp"

#include <array>

#include "cli/reports.hpp"
#include "model/hostlist.hpp"

namespace shmcheck {
namespace {

Json verdict_json(const JobVerdict& judged, const SitePolicy& policy) {
  return {{"fits", judged.store.has_value()},
          {"certain", judged.verdict.certain},
          {"store", judged.store ? Json(store_name(*judged.store)) : Json()},
          {"grown", judged.store && judged.verdict.grown},
          {"reason", text_or_null(reason_text(judged, policy))},
          {"ranks", judged.grant.ranks},
          {"memory_bytes", known(judged.grant.memory)},
          {"need_bytes", judged.tightest.need},
          {"capacity_bytes", known(judged.tightest.has)}};
}

Json booking_json(Source source, const std::vector<std::string>& uncounted) {
  constexpr std::array names{"", "listing", "slurm.conf", "controller"};
  return {{"source", text_or_null(names.at(static_cast<std::size_t>(source)))},
          {"booking_certain", uncounted.empty() && source != Source::listing},
          {"not_counted", uncounted}};
}

}  // namespace

void print_json(const Question& question, const Estimate& estimate) {
  const Job& job = question.job;
  const Footprint& print = estimate.footprint;
  const Footprint files = job.uses_memfd() ? Footprint{} : print;
  std::vector<std::string> flags;
  for (const auto& flag : estimate.paste.flags) flags.push_back(flag.text());
  constexpr std::array builds{"", "old", "memfd"};
  Json json = verdict_json(estimate.judged, job.policy);
  json.update(booking_json(question.cluster.source, estimate.uncounted));
  json.update(
      {{"nodes", estimate.judged.grant.nodes},
       {"library", job.library.name},
       {"exact", job.library.library != Library::any},
       {"declared", estimate.judged.verdict.decision.declared},
       {"windows", checked_option(job).windows},
       {"requested_bytes", estimate.asked},
       {"window_file_bytes", files.file.size()},
       {"all_window_files_bytes", files.windows},
       {"free_space_needed_bytes", files.window_space()},
       {"transport_bytes", print.transport},
       {"gadget4_build",
        text_or_null(builds.at(static_cast<std::size_t>(job.gadget4.value_or(Gadget4{}).build)))},
       {"gadget4_check_bytes", known(estimate.judged.gadget4_check)},
       {"sbatch", flags}});
  emit(json);
}

void print_json(const Question& question, const NodesReport& report) {
  Json groups = Json::array();
  for (const auto& [judged, names] : report.groups) {
    groups.push_back({{"nodes", fold_hosts(names)}, {"count", names.size()}});
    groups.back().update(verdict_json(judged, question.job.policy));
  }
  Json json{{"fits", report.fits},
            {"fitting_nodes", report.fitting},
            {"total_nodes", report.total},
            {"groups", groups},
            {"unknown", report.unknowns}};
  json.update(booking_json(question.cluster.source, report.uncounted));
  emit(json);
}

}  // namespace shmcheck
