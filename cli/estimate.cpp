// shmcheck estimate: a job's footprint, with the arithmetic.
#include <unistd.h>

#include "cli/input/controller.hpp"
#include "cli/reports.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

Result<NodeFigures> read_node_flags(const Arguments& arguments) {
  NodeFigures figures;
  Result<void> read;
  const auto take = [&](std::string_view flag, const std::string& text, auto& field,
                        const auto& parsed) {
    if (text.empty() || !read) return;
    read = assign(field, parsed).map_error([&](const auto& why) {
      return fmt::format("{}: {}", flag, why);
    });
  };
  take("--node-cores", arguments.node_cores, figures.cores,
       parse_count(arguments.node_cores, 1, most_ranks));
  take("--node-threads", arguments.node_threads, figures.threads,
       parse_count(arguments.node_threads, 1, 1024));
  take("--node-memory", arguments.node_memory, figures.memory, parse_size(arguments.node_memory));
  take("--node-tmp-disk", arguments.node_tmp_disk, figures.tmp_disk,
       parse_size(arguments.node_tmp_disk));
  return read.map([&] { return figures; });
}

}  // namespace

Result<Exit> run_estimate(const Arguments& arguments) {
  const auto figures = read_node_flags(arguments);
  if (!figures) return tl::unexpected(figures.error());
  auto question = read_question(arguments);
  if (!question) return tl::unexpected(question.error());
  auto& [job, cluster, conf_path] = *question;
  describe_node(cluster, job.booking, *figures);
  auto estimated = estimate_job(job, cluster);
  const auto test = estimated ? flags_to_test(job, cluster, estimated->judged.grant) : std::nullopt;
  const auto trial = test ? std::optional(try_submission(*test)) : std::nullopt;
  if (trial) estimated = estimate_with_answer(job, cluster, *trial);
  if (!estimated) return tl::unexpected(estimated.error());
  if (auto basis = check_basis(job, *estimated); !basis) return tl::unexpected(basis.error());

  const JobOption option = checked_option(job);
  const Grant& grant = estimated->judged.grant;
  const Bytes asked =
      declared_bytes(option, grant.ranks).value_or(estimated->judged.verdict.decision.asked);
  Estimate estimate{*estimated,
                    footprint({asked, option.windows, grant.ranks, job.noncontiguous},
                              job.library.library, static_cast<Bytes>(sysconf(_SC_PAGESIZE))),
                    asked, trial && !trial->refusal,
                    lines_to_paste(job, cluster, *estimated, job.uncounted.empty())};
  estimate.uncounted.insert(estimate.uncounted.begin(), job.uncounted.begin(), job.uncounted.end());
  arguments.json ? print_json(*question, estimate) : print_text(*question, estimate);
  return estimate.judged.store ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
