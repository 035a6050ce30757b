// shmcheck nodes: one job against every node of a cluster.
#include <algorithm>
#include <map>
#include <tuple>

#include "cli/input/node_listing.hpp"
#include "cli/input/slurm_command.hpp"
#include "cli/input/text_file.hpp"
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/hostlist.hpp"
#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

Result<std::vector<ClusterNode>> read_nodes(const std::string& path, std::string_view partitions) {
  constexpr Bytes largest_listing = 256 * MiB;
  const auto text = path.empty() ? run_slurm_command("scontrol --local --oneliner show node")
                                 : read_text_file(path, largest_listing);
  if (!text) return tl::unexpected(text.error());
  auto nodes = parse_node_listing(*text, path.empty() ? "scontrol's answer" : path);
  const auto asked = split(partitions, ",");
  if (!nodes || asked.empty()) return nodes;
  std::erase_if(*nodes, [&](const ClusterNode& node) {
    return std::ranges::find_first_of(node.partitions, asked) == node.partitions.end();
  });
  if (nodes->empty())
    return refuse("no node is in partition {}; see sinfo", quoted_text(partitions));
  return nodes;
}

std::vector<std::string> list_unknowns(const Job& job, const Survey& survey, bool is_saved) {
  std::vector<std::string> unknowns{
      "free memory, free disk and other jobs' reservations: nodes are taken to be idle",
      "the size of /dev/shm: taken to be half of RealMemory", "whether TmpFS is a local disk"};
  if (!std::ranges::all_of(survey.groups,
                           [](const auto& group) { return group.verdict.certain; })) {
    unknowns.emplace_back("the disk of nodes without TmpDisk, marked ?");
  }
  const auto& booking = job.flags.booking;
  if (is_saved && !booking.memory && !booking.memory_per_cpu) {
    unknowns.emplace_back("the cluster's default memory: the job is taken to get all of a node's");
  }
  return unknowns;
}

Survey survey_nodes(const Job& job, const std::vector<ClusterNode>& nodes) {
  Survey survey{.total = nodes.size()};
  // Nodes that would print the same row share it. Those that fit sort first.
  std::map<std::tuple<bool, std::string, Bytes, Bytes, std::uint32_t, Bytes, std::string>,
           NodeGroup>
      groups;
  for (const auto& node : nodes) {
    JobVerdict verdict = judge_job(job, node);
    auto& group =
        groups[{!verdict.store, store_text(verdict), verdict.tightest.need, verdict.tightest.has,
                verdict.grant.ranks, verdict.grant.memory, verdict.reason}];
    group.verdict = std::move(verdict);
    group.names.push_back(node.name);
  }
  for (auto& [row, group] : groups) {
    if (group.verdict.store) {
      survey.fitting += group.names.size();
      survey.fits |= survey.fitting >= group.verdict.grant.nodes;
    }
    survey.groups.push_back(std::move(group));
  }
  return survey;
}

Row group_row(const NodeGroup& group) {
  const JobVerdict& verdict = group.verdict;
  const auto& [limit, need, has] = verdict.tightest;
  const bool is_measured = verdict.grant.has_cpus && has < unlimited;
  const auto tone = !verdict.store                 ? Tone::bad
                    : verdict.store == Store::disk ? Tone::doubtful
                                                   : Tone::good;
  return {toned(tone, store_text(verdict) + (verdict.certain ? "" : "?")),
          std::to_string(group.names.size()),
          std::to_string(verdict.grant.ranks),
          format_size(need),
          is_measured ? format_size(has) : "?",
          is_measured ? bar(need, has) : "",
          fold_hosts(group.names)};
}

void print_text(const Survey& survey) {
  std::vector<Row> rows{{"FITS IN", "COUNT", "RANKS", "NEEDS", "HAS", "", "NODES"}};
  for (const auto& group : survey.groups) {
    rows.push_back(group_row(group));
    if (!group.verdict.reason.empty()) rows.back().back() += ": " + group.verdict.reason;
  }
  print_table(rows, "lrrrrll");
  print_line(
      fmt::format("\n{} of {} can hold the job{}.", survey.fitting, counted(survey.total, "node"),
                  survey.fitting > 0 && !survey.fits ? ", which is fewer than it needs" : ""));
  print_line("Not known from the controller:");
  for (const auto& unknown : survey.unknowns) print_line("  - " + unknown);
}

}  // namespace

Result<Exit> run_nodes(const Arguments& arguments) {
  // A saved listing may be another cluster's.
  const bool is_saved = !arguments.listing.empty();
  const auto job = read_job(arguments, is_saved ? std::nullopt : SlurmConf::find());
  if (!job) return tl::unexpected(job.error());
  const auto nodes = read_nodes(arguments.listing, job->flags.partition);
  if (!nodes) return tl::unexpected(nodes.error());
  Survey survey = survey_nodes(*job, *nodes);
  survey.unknowns = list_unknowns(*job, survey, is_saved);
  arguments.json ? print_json(survey) : print_text(survey);
  return survey.fits ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
