// `estimate` as text: the arithmetic, the verdict, where they come from, and the lines to paste.
#include "cli/output/terminal.hpp"
#include "cli/reports.hpp"
#include "model/doubts.hpp"
#include "model/text.hpp"
#include "report/decision_text.hpp"

namespace shmcheck {
namespace {

Row size_row(std::string label, Bytes size, std::string remark) {
  return {std::move(label), exact_bytes(size), format_size(size), std::move(remark)};
}

Row ranks_row(const Job& job, const Grant& grant) {
  const auto* spread = lets_slurm_spread(job.booking, grant) ? ", when they are idle" : "";
  return {"Ranks on a node", std::to_string(grant.ranks), "",
          grant.nodes == 1
              ? ""
              : fmt::format("on {} of {} nodes{}", grant.is_even ? "each" : "the fullest",
                            grant.nodes, spread)};
}

Row memory_row(const Estimate& estimate) {
  const Grant& grant = estimate.judged.grant;
  if (!grant.memory) {
    return {"Job's memory", "", "",
            estimate.scheduling.grants_memory ? "unknown; give --mem" : "this cluster grants none"};
  }
  return size_row("Job's memory", *grant.memory,
                  grant.memory_per_cpu
                      ? fmt::format("{} x {}", counted(grant.usable_cpus, "usable CPU"),
                                    format_size(*grant.memory_per_cpu))
                      : "on each node");
}

std::string asked_remark(const Job& job, std::uint32_t ranks) {
  if (job.gadget4)
    return fmt::format("{} x (MaxMemSize {} + 64 B)", ranks,
                       format_size(job.gadget4->max_mem_size));
  if (!job.option.size)
    return fmt::format("a guess: {}% of the job's memory", job.policy.share_percent);
  return job.option.size_is_per_rank ? fmt::format("{} x {}", ranks, format_size(*job.option.size))
                                     : "declared";
}

void add_file_rows(std::vector<Row>& rows, const Job& job, const Estimate& estimate) {
  const Footprint& print = estimate.footprint;
  const auto windows = checked_option(job).windows;
  if (job.library.library == Library::any) {
    rows.push_back(
        size_row("Window files", print.windows, "at most; --library=openmpi-VERSION is exact"));
  } else {
    rows.push_back(size_row("Window file", print.file.size(),
                            estimate.judged.grant.ranks == 1
                                ? "a lone rank needs no file"
                                : fmt::format("\"Space Requested\": {}{} of bookkeeping",
                                              job.noncontiguous ? "whole pages + " : "data + ",
                                              exact_bytes(print.file.overhead))));
    if (windows > 1)
      rows.push_back(size_row("Window files", print.windows, counted(windows, "window")));
  }
  rows.push_back(
      size_row("Free space needed", print.window_space(), "Open MPI wants 5% more than it uses"));
}

void print_arithmetic(const Job& job, const Estimate& estimate) {
  const Grant& grant = estimate.judged.grant;
  std::vector<Row> rows{ranks_row(job, grant), memory_row(estimate),
                        size_row(job.uses_memfd() ? "In memfd" : "Windows", estimate.asked,
                                 asked_remark(job, grant.ranks))};
  if (!job.uses_memfd()) add_file_rows(rows, job, estimate);
  rows.push_back(size_row("Transport", estimate.footprint.transport,
                          "always in /dev/shm, and mostly untouched"));
  if (const auto check = estimate.judged.gadget4_check; check && job.gadget4) {
    rows.push_back(size_row(
        "Gadget-4's own check", *check,
        fmt::format("free in /dev/shm: {} x MaxMemSize", *check / job.gadget4->max_mem_size)));
  }
  print_table(rows, "lrrl");
}

std::string cure_text(const Job& job, const Estimate& estimate) {
  const JobVerdict& judged = estimate.judged;
  if (estimate.paste.raises_memory && !estimate.paste.only_for_memfd)
    return "To run, use the lines below.";
  if (judged.fails_gadget4_check)
    return "To run, lower MaxMemSize, or use fewer ranks on each node.";
  if (judged.grant.lack == Lack::nothing) {
    return advice_text(
        {.request = judged.verdict.request, .node = judged.verdict.node, .policy = job.policy},
        "To run", job.booking.memory_per_cpu.has_value());
  }
  if (judged.grant.lack == Lack::cpus || judged.grant.lack == Lack::memory)
    return "To run, ask for less on each node.";
  return "To run, change the request or the partition; sinfo shows what there is.";
}

void print_verdict(const Job& job, const Estimate& estimate) {
  const JobVerdict& judged = estimate.judged;
  const auto reason = reason_text(judged, job.policy);
  const Bytes memory = judged.verdict.node.total_memory;
  if (memory < unlimited) {
    print_line(
        fmt::format("A node{} with {} of memory has a /dev/shm of {} by default: half, whatever "
                    "the job asks for.",
                    estimate.node.name.empty() ? "" : " like " + printable(estimate.node.name),
                    format_size(memory), format_size(memory / 2)));
  } else {
    print_line("A node's /dev/shm is half of its memory by default, whatever the job asks for.");
  }
  if (!judged.store) {
    print_line(fmt::format("{}: {}. {}", toned(Tone::bad, "Does not fit"), reason,
                           cure_text(job, estimate)));
  } else if (job.uses_memfd()) {
    print_line(
        toned(Tone::good, "Fits") +
        ": memfd needs no room in /dev/shm. What Gadget-4 fills of it counts towards --mem.");
  } else if (judged.store == Store::disk) {
    print_line(
        fmt::format("{}{}{}.", toned(Tone::doubtful, "Fits on disk"),
                    judged.verdict.certain
                        ? ""
                        : ", on nodes with " + format_size(judged.tightest.need) + " free there",
                    reason.empty() ? "" : "; " + reason));
  } else {
    print_line(fmt::format("{} in {}/dev/shm{}.", toned(Tone::good, "Fits"),
                           judged.store == Store::private_shm ? "a private " : "",
                           job.policy.grow ? ", which shmcheck grows as needed" : ""));
  }
  if (job.gadget4 && job.gadget4->build == Gadget4::Build::unknown) {
    print_line(
        "That is for Gadget-4's old style. Its default build uses memfd, and needs no /dev/shm: "
        "see --build.");
  }
}

void print_source(const Question& question, const Estimate& estimate) {
  if (question.cluster.source == Source::controller) {
    print_line(fmt::format("The booking comes from the controller{}.",
                           estimate.was_tested ? " and a test submission" : ""));
  } else if (question.cluster.source == Source::slurm_conf) {
    print_line(fmt::format("The booking comes from {}, without a controller.",
                           printable(question.conf_path)));
  }
  if (estimate.other_kind) {
    print_line(
        fmt::format("While those nodes are busy, the job may get ones like {}, which differ: see "
                    "`shmcheck nodes`.",
                    printable(*estimate.other_kind)));
  }
  print_uncounted(estimate.uncounted);
}

/// sbatch splits a directive at blanks, and ends it at a #.
std::string directive(const JobFlag& flag) {
  std::string line = "#SBATCH ";
  const auto text = flag.text();
  const bool needs_quotes = text.find_first_of(" \t#\"'\\") != std::string::npos;
  if (!needs_quotes) return line + text;
  for (const char c : text) line += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return line.insert(line.find('-'), "\"") + '"';
}

void print_lines(const Job& job, const PasteLines& paste) {
  if (paste.flags.empty()) return;
  print_line();
  if (paste.only_for_memfd) print_line("# for Gadget-4's default build only");
  for (const auto& flag : paste.flags) {
    const bool is_advice = flag.name == "mem" && paste.raises_memory;
    print_line(directive(flag) +
               (is_advice
                    ? fmt::format("  # {}raise it if the program needs much besides its windows",
                                  job.booking.memory_per_cpu ? "in place of --mem-per-cpu; " : "")
                    : ""));
  }
}

}  // namespace

void print_uncounted(const std::vector<std::string>& subjects) {
  if (!subjects.empty())
    print_line(toned(Tone::doubtful, "Ranks and memory are uncertain") + ". Not counted:");
  for (const auto& subject : subjects) print_line("  - " + printable(subject));
}

void print_text(const Question& question, const Estimate& estimate) {
  print_arithmetic(question.job, estimate);
  print_line();
  print_verdict(question.job, estimate);
  print_source(question, estimate);
  print_lines(question.job, estimate.paste);
}

}  // namespace shmcheck
