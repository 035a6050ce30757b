// shmcheck nodes: one job against every node of a cluster.
#include <algorithm>

#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

std::vector<std::string> list_unknowns(const Question& question, const Survey& survey) {
  std::vector<std::string> unknowns{
      "free memory, free disk and other jobs' reservations: nodes are taken to be idle",
      "the size of /dev/shm: taken to be half of RealMemory", "whether TmpFS is a local disk"};
  if (!std::ranges::all_of(survey.groups,
                           [](const auto& group) { return group.judged.verdict.certain; })) {
    unknowns.emplace_back("the disk of nodes without TmpDisk, marked ?");
  }
  const auto& booking = question.job.booking;
  if (question.cluster.source == Source::listing && !booking.memory && !booking.memory_per_cpu) {
    unknowns.emplace_back("the cluster's default memory: the job is taken to get all of a node's");
  }
  return unknowns;
}

/// "shm, grown", "disk?", "no"
std::string store_text(const JobVerdict& judged) {
  if (!judged.store) return "no";
  const bool grown = judged.store == Store::shm && judged.verdict.grown;
  return fmt::format("{}{}{}", store_name(*judged.store), grown ? ", grown" : "",
                     judged.verdict.certain ? "" : "?");
}

Row group_row(const NodeGroup& group, const SitePolicy& policy) {
  const JobVerdict& judged = group.judged;
  const auto& [limit, need, has] = judged.tightest;
  const bool is_measured = (judged.grant.lack == Lack::nothing || need > has) && has < unlimited;
  const auto tone = !judged.store                 ? Tone::bad
                    : judged.store == Store::disk ? Tone::doubtful
                                                  : Tone::good;
  const auto reason = reason_text(judged, policy);
  return {toned(tone, store_text(judged)),
          std::to_string(group.names.size()),
          std::to_string(judged.grant.ranks),
          format_size(need),
          is_measured ? format_size(has) : "?",
          is_measured ? bar(need, has) : "",
          fold_hosts(group.names) + (reason.empty() ? "" : ": " + reason)};
}

void print_text(const Question& question, const NodesReport& report) {
  std::vector<Row> rows{{"FITS IN", "COUNT", "RANKS", "NEEDS", "HAS", "", "NODES"}};
  for (const auto& group : report.groups) rows.push_back(group_row(group, question.job.policy));
  print_table(rows, "lrrrrll");
  print_line(
      fmt::format("\n{} of {} can hold the job{}.", report.fitting, counted(report.total, "node"),
                  report.fitting > 0 && !report.fits ? ", which is fewer than it needs" : ""));
  print_line(fmt::format("Not known from {}:", question.cluster.source == Source::slurm_conf
                                                   ? printable(question.conf_path)
                                                   : "the controller"));
  for (const auto& unknown : report.unknowns) print_line("  - " + unknown);
  print_uncounted(report.uncounted);
}

}  // namespace

Result<Exit> run_nodes(const Arguments& arguments) {
  const auto question = read_question(arguments);
  if (!question) return tl::unexpected(question.error());
  if (question->cluster.nodes.empty()) {
    throw Fault(
        "neither a controller nor slurm.conf names a node; run this where Slurm's commands work, "
        "or give --from=FILE");
  }
  auto survey = survey_nodes(question->job, question->cluster);
  if (!survey) return tl::unexpected(survey.error());
  const auto& of_flags = question->job.uncounted;
  survey->uncounted.insert(survey->uncounted.begin(), of_flags.begin(), of_flags.end());
  const NodesReport report{*survey, list_unknowns(*question, *survey)};
  arguments.json ? print_json(*question, report) : print_text(*question, report);
  return report.fits ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
