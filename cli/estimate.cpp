// shmcheck estimate: a job's footprint, with the arithmetic.
#include <unistd.h>

#include "cli/input/site.hpp"
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/layout.hpp"
#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

Result<ClusterNode> with_node_flags(ClusterNode node, const Arguments& arguments) {
  Result<void> read;
  const auto take = [&](std::string_view flag, const std::string& text, auto& field,
                        const auto& parsed) {
    if (text.empty() || !read) return;
    read = assign(field, parsed).map_error([&](const auto& why) {
      return fmt::format("{}: {}", flag, why);
    });
    node.name.clear();
  };
  take("--node-cores", arguments.node_cores, node.cores,
       parse_count(arguments.node_cores, 1, most_ranks));
  take("--node-threads", arguments.node_threads, node.threads_per_core,
       parse_count(arguments.node_threads, 1, 1024));
  take("--node-memory", arguments.node_memory, node.memory, parse_size(arguments.node_memory));
  take("--node-tmp-disk", arguments.node_tmp_disk, node.tmp_disk,
       parse_size(arguments.node_tmp_disk));
  return read.map([&] { return node; });
}

std::string option_to_paste(const Job& job) {
  std::vector<std::string> items;
  if (job.gadget4) items.push_back("per-rank=" + format_flag_size(job.gadget4->per_rank()));
  for (const auto item : split(job.flags.option_text, ",")) {
    const auto alone = parse_job_option(item).value_or(JobOption{});
    if (alone.off || (job.gadget4 && (alone.size || alone.windows > 1))) continue;
    std::erase(items.emplace_back(lower(item)), ' ');
  }
  if (items.empty()) return "--shmcheck";
  const bool checks = parse_job_option(join(items, ",")).value_or(JobOption{}).check;
  return fmt::format("--shmcheck={}{}", checks ? "" : "store=auto,", join(items, ","));
}

std::vector<std::string> flags_to_paste(const Job& job, const JobVerdict& verdict) {
  const Decision& plan = verdict.decision;
  std::vector<std::string> flags{fmt::format("--ntasks-per-node={}", verdict.grant.ranks)};
  const Bytes windows = plan.footprint.memory();
  if (job.flags.option.store == StoreChoice::disk) {
    flags.push_back("--tmp=" + format_flag_size(plan.footprint.disk_space()));
  } else if (plan.declared) {
    const Bytes memory = memory_to_ask(windows, verdict.grant.ranks);
    if (verdict.grant.memory < memory) flags.push_back("--mem=" + format_flag_size(memory));
  }
  flags.push_back(option_to_paste(job));
  return flags;
}

Estimate make_estimate(const Job& job, const ClusterNode& node) {
  Estimate estimate{job, node, judge_job(job, node)};
  const auto& grant = estimate.verdict.grant;
  estimate.footprint = footprint(
      {estimate.verdict.decision.asked, job.flags.option.windows, grant.ranks, job.noncontiguous},
      job.library, static_cast<Bytes>(sysconf(_SC_PAGESIZE)));
  if (job.gadget4) {
    estimate.gadget4_check =
        times(job.gadget4->max_mem_size, Gadget4::compute_ranks(grant.ranks, grant.nodes));
  }
  estimate.sbatch_flags = flags_to_paste(job, estimate.verdict);
  return estimate;
}

Row size_row(std::string label, Bytes size, std::string remark) {
  return {std::move(label), exact_bytes(size), format_size(size), std::move(remark)};
}

Row memory_row(const Job& job, const Grant& grant) {
  if (grant.memory == 0) {
    return {"Job's memory", "", "",
            job.scheduling.grants_memory ? "unknown; give --mem" : "this cluster grants none"};
  }
  return size_row("Job's memory", grant.memory,
                  grant.memory_per_cpu > 0
                      ? fmt::format("{} x {}", counted(grant.usable_cpus, "usable CPU"),
                                    format_size(grant.memory_per_cpu))
                      : "on each node");
}

std::string asked_remark(const Estimate& estimate) {
  const auto& option = estimate.job.flags.option;
  const auto ranks = estimate.verdict.grant.ranks;
  if (const auto& gadget = estimate.job.gadget4) {
    return fmt::format("{} x (MaxMemSize {} + 64 B)", ranks, format_size(gadget->max_mem_size));
  }
  if (!option.size)
    return fmt::format("a guess: {}% of the job's memory", estimate.job.policy.share_percent);
  return option.size_is_per_rank ? fmt::format("{} x {}", ranks, format_size(*option.size))
                                 : "declared";
}

void print_arithmetic(const Estimate& estimate) {
  const auto& [job, node, verdict, print, gadget4_check, flags] = estimate;
  const auto windows = job.flags.option.windows;
  std::vector<Row> rows{{"Ranks on a node", std::to_string(verdict.grant.ranks)},
                        memory_row(job, verdict.grant),
                        size_row("Windows", verdict.decision.asked, asked_remark(estimate))};
  if (job.library == Library::any) {
    rows.push_back(
        size_row("Window files", print.windows, "at most; --library=openmpi-VERSION is exact"));
  } else {
    rows.push_back(size_row("Window file", print.file.size(),
                            verdict.grant.ranks == 1
                                ? "a lone rank needs no file"
                                : fmt::format("\"Space Requested\": {}{} of bookkeeping",
                                              job.noncontiguous ? "whole pages + " : "data + ",
                                              exact_bytes(print.file.overhead))));
    if (windows > 1)
      rows.push_back(size_row("Window files", print.windows, counted(windows, "window")));
  }
  rows.push_back(
      size_row("Free space needed", print.window_space(), "Open MPI wants 5% more than it uses"));
  rows.push_back(
      size_row("Transport", print.transport, "always in /dev/shm, and mostly untouched"));
  if (job.gadget4) {
    rows.push_back(size_row("Gadget-4's own check", gadget4_check,
                            fmt::format("free in /dev/shm: {} x MaxMemSize",
                                        gadget4_check / job.gadget4->max_mem_size)));
  }
  print_table(rows, "lrrl");
}

void print_verdict(const Estimate& estimate) {
  const auto& verdict = estimate.verdict;
  const auto& node = estimate.node;
  if (node.memory) {
    print_line(
        fmt::format("A node{} with {} of memory has a /dev/shm of {} by default: half, whatever "
                    "the job asks for.",
                    node.name.empty() ? "" : " like " + node.name, format_size(*node.memory),
                    format_size(*node.memory / 2)));
  } else {
    print_line("A node's /dev/shm is half of its memory by default, whatever the job asks for.");
  }
  if (!verdict.store) {
    const bool bookable = verdict.grant.has_cpus && verdict.grant.has_memory;
    print_line(fmt::format("{}: {}. {}", toned(Tone::bad, "Does not fit"), verdict.reason,
                           bookable ? advice_text({.request = verdict.request,
                                                   .node = verdict.node,
                                                   .policy = estimate.job.policy},
                                                  "To run")
                                    : "To run, ask for less on each node."));
  } else if (verdict.store == Store::disk) {
    print_line(fmt::format(
        "{}{}{}.", toned(Tone::doubtful, "Fits on disk"),
        verdict.certain ? ""
                        : ", on nodes with " + format_size(verdict.tightest.need) + " free there",
        verdict.reason.empty() ? "" : "; " + verdict.reason));
    if (estimate.gadget4_check > verdict.grant.memory && verdict.grant.memory > 0) {
      print_line("Gadget-4's own check ignores the disk, so raise --mem if it stops the job.");
    }
  } else {
    print_line(fmt::format("{} in {}/dev/shm{}.", toned(Tone::good, "Fits"),
                           verdict.store == Store::private_shm ? "a private " : "",
                           estimate.job.policy.grow ? ", which shmcheck grows as needed" : ""));
  }
}

void print_text(const Estimate& estimate) {
  print_arithmetic(estimate);
  print_line();
  print_verdict(estimate);
  print_line();
  for (const auto& flag : estimate.sbatch_flags) {
    const auto remark =
        fmt::format("  # {}raise it if the program needs much besides its windows",
                    estimate.job.flags.booking.memory_per_cpu ? "in place of --mem-per-cpu; " : "");
    print_line(fmt::format("#SBATCH {}{}", flag, flag.starts_with("--mem=") ? remark : ""));
  }
}

}  // namespace

Result<Exit> run_estimate(const Arguments& arguments) {
  const auto conf = SlurmConf::find();
  const auto job = read_job(arguments, conf);
  if (!job) return tl::unexpected(job.error());
  const auto node =
      with_node_flags(conf ? typical_node(*conf, job->flags.partition) : ClusterNode{}, arguments);
  if (!node) return tl::unexpected(node.error());

  const auto& booking = job->flags.booking;
  if (booking.exclusive && !node->cores &&
      (booking.memory_per_cpu || booking.tasks + booking.tasks_per_node == 0)) {
    return refuse(
        "what --exclusive books depends on the node; give --node-cores and --node-threads");
  }
  const Estimate estimate = make_estimate(*job, *node);
  if (!job->flags.option.size && estimate.verdict.grant.memory == 0 &&
      job->scheduling.grants_memory) {
    return refuse(
        "there is no size to work from; give --shmcheck=SIZE, --gadget4=FILE, --mem or "
        "--node-memory");
  }
  arguments.json ? print_json(estimate) : print_text(estimate);
  return estimate.verdict.store ? Exit::good : Exit::bad;
}

}  // namespace shmcheck
