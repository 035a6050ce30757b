// shmcheck job: what happened to a job, from what Slurm keeps of it.
#include <algorithm>
#include <map>
#include <set>

#include "cli/commands.hpp"
#include "cli/input/slurm_command.hpp"
#include "cli/output/json.hpp"
#include "model/hostlist.hpp"
#include "model/job_note.hpp"
#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

struct JobStory {
  std::string id, state, reason{}, dependency{}, partitions{}, nodes{}, required{}, excluded{},
      comment{};
  std::optional<std::string> can_run_on{};  ///< known while the controller has the job
  std::optional<std::uint64_t> restarts{};

  /// None where another tool owns the comment.
  std::optional<JobNote> note() const { return read_job_note(comment); }
};

std::optional<SlurmCommand::Answer> ask(std::vector<std::string> words,
                                        SlurmCommand::Errors errors) {
  return SlurmCommand(std::move(words), errors).wait(std::chrono::seconds(30));
}

std::string unless_none(std::string_view value) {
  return value == "(null)" || value == "None" || value == "None assigned" ? "" : printable(value);
}

/// One record of `scontrol show job`. The first of a key counts, and its free text has a line
/// alone.
JobStory read_record(std::string_view record) {
  std::map<std::string_view, std::string_view> fields;
  for (const auto line : lines(record)) {
    if (const auto [key, value] = key_value(line); key == "AdminComment")
      fields.emplace(key, value.value_or(""));
    for (const auto word : words(line)) {
      const auto [key, value] = key_value(word);
      if (key == "JobName") break;
      if (value) fields.emplace(key, *value);
    }
  }
  const auto text = [&](std::string_view key) { return unless_none(fields[key]); };
  const auto id = fields.contains("ArrayTaskId") ? text("ArrayJobId") + "_" + text("ArrayTaskId")
                                                 : text("JobId");
  return {id,
          text("JobState"),
          text("Reason"),
          text("Dependency"),
          text("Partition"),
          text("NodeList"),
          text("ReqNodeList"),
          text("ExcNodeList"),
          text("AdminComment"),
          std::nullopt,
          to_number(fields["Restarts"])};
}

std::optional<std::string> open_nodes(const JobStory& job) {
  const auto answer = ask({"sinfo", "--noheader", "--format=%N", "--partition=" + job.partitions},
                          SlurmCommand::Errors::dropped);
  auto nodes = expand_hosts(answer ? answer->text : "");
  const auto excluded = expand_hosts(job.excluded);
  if (!answer || !answer->succeeded || !nodes || !excluded) return std::nullopt;
  const std::set<std::string> closed(excluded->begin(), excluded->end());
  std::erase_if(*nodes, [&](const std::string& name) { return closed.contains(name); });
  return fold_hosts(*nodes);
}

std::vector<JobStory> from_controller(std::string_view text) {
  std::vector<JobStory> jobs;
  std::map<std::pair<std::string, std::string>, std::optional<std::string>> asked;
  for (std::size_t at = 0; text.substr(at).starts_with("JobId=");) {
    const auto end = text.find("\nJobId=", at);
    JobStory& job = jobs.emplace_back(read_record(text.substr(at, end - at)));
    const auto [known, is_new] = asked.try_emplace({job.partitions, job.excluded});
    if (is_new) known->second = open_nodes(job);
    job.can_run_on = known->second;
    at = end == std::string_view::npos ? text.size() : end + 1;
  }
  return jobs;
}

/// The controller forgets a job minutes after its end.
std::vector<JobStory> from_accounting(const std::string& id) {
  const auto answer = ask({"sacct", "--allocations", "--noheader", "--parsable2", "--jobs=" + id,
                           "--format=JobID,State,Partition,NodeList,AdminComment"},
                          SlurmCommand::Errors::dropped);
  std::vector<JobStory> jobs;
  for (auto line :
       answer && answer->succeeded ? lines(answer->text) : std::vector<std::string_view>{}) {
    const auto next = [&] {
      const auto [field, rest] = key_value(line, '|');
      line = rest.value_or("");
      return unless_none(field);
    };
    jobs.push_back({.id = next(),
                    .state = next(),
                    .partitions = next(),
                    .nodes = next(),
                    .comment = printable(line)});
  }
  return jobs;
}

std::string event_text(const JobNote& note) {
  const auto event = note.event.value_or(Event::ran);
  if (event == Event::killed) return "a task died on " + note.node;
  if (event == Event::rejected) return "rejected by " + note.node;
  if (event == Event::moved) return "moved off " + note.node;
  return event == Event::waits ? fmt::format("requeued for {}, where it waits its turn", note.node)
                               : "";
}

void print_text(const JobStory& job) {
  std::vector<Row> rows;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) rows.push_back({label, text});
  };
  const JobNote note = job.note().value_or(JobNote{});
  add("Job",
      fmt::format("{} {}{}", job.id, job.state, job.reason.empty() ? "" : " (" + job.reason + ")"));
  add("Nodes", job.nodes);
  add("Can run on", job.can_run_on.value_or("unknown"));
  add("Must run on", job.required);
  add("Avoids", job.excluded);
  add("Waits for", job.dependency);
  add("Event", event_text(note));
  add("Why", note.why);
  if (note.store) add("Store", std::string(store_name(*note.store)));
  if (note.used && job.state == "RUNNING")
    add("Use", format_size(*note.used) + " on its first node, when last noted");
  add("Peak",
      note.peak ? format_size(*note.peak) + " on its first node"
      : job.note()
          ? "unknown; it is kept for a checked, verbose or killed job that used any shared memory"
          : "unknown; another tool keeps the job's AdminComment");
  if (note.on_disk) add("On disk", format_size(*note.on_disk) + " of windows");
  print_table(rows, "ll");
}

Json story_json(const JobStory& job) {
  const JobNote note = job.note().value_or(JobNote{});
  return {{"job", job.id},
          {"state", job.state},
          {"reason", text_or_null(job.reason)},
          {"nodes", text_or_null(job.nodes)},
          {"can_run_on", job.can_run_on ? Json(*job.can_run_on) : Json()},
          {"required_nodes", text_or_null(job.required)},
          {"excluded_nodes", text_or_null(job.excluded)},
          {"dependency", text_or_null(job.dependency)},
          {"restarts", known(job.restarts)},
          {"event", note.event ? Json(event_name(*note.event)) : Json()},
          {"event_node", text_or_null(note.node)},
          {"why", text_or_null(note.why)},
          {"store", note.store ? Json(store_name(*note.store)) : Json()},
          {"used_bytes", job.state == "RUNNING" ? known(note.used) : Json()},
          {"peak_bytes", known(note.peak)},
          {"on_disk_bytes", known(note.on_disk)}};
}

}  // namespace

Result<Exit> run_job(const Arguments& arguments) {
  const std::string id(trim(arguments.job));
  const auto parts = split(id, "_+");
  if (parts.empty() || parts.size() > 2 || !to_number(id.substr(0, 1)) ||
      !std::ranges::all_of(
          parts, [](auto part) { return parse_count(part, 0, UINT32_MAX).has_value(); })) {
    return refuse("{} is not a job id; write it like 123, 123_4 or 123+1", quoted_text(id));
  }
  const auto answer = ask({"scontrol", "show", "job", id}, SlurmCommand::Errors::captured);
  if (!answer || (!answer->succeeded && !contains(answer->text, "Invalid job id"))) {
    throw Fault("`scontrol show job` failed; run this where Slurm's commands work");
  }
  const auto jobs = answer->succeeded ? from_controller(answer->text) : from_accounting(id);
  if (jobs.empty())
    return refuse("neither slurmctld nor sacct knows job {}; see `squeue --me`", id);
  if (arguments.json) {
    Json json = story_json(jobs.front());
    for (std::size_t i = 1; i < jobs.size(); ++i) json["others"].push_back(story_json(jobs[i]));
    emit(json);
    return Exit::good;
  }
  for (const auto& job : jobs) {
    if (&job != jobs.data()) print_line();
    print_text(job);
  }
  return Exit::good;
}

}  // namespace shmcheck
