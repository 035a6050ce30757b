#include "model/step.hpp"

#include "model/decision.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

/// The value that follows "--shmcheck" in a directive.
std::string directive_value(std::string_view rest) {
  if (!rest.starts_with('=')) return "store=auto";
  rest.remove_prefix(1);
  const bool in_quotes = rest.starts_with('"') || rest.starts_with('\'');
  const auto end = in_quotes ? rest.find(rest.front(), 1) : rest.find_first_of(" \t#");
  return std::string(rest.substr(0, end).substr(in_quotes ? 1 : 0));
}

}  // namespace

std::string StepId::label() const {
  const auto name = kind == StepKind::batch         ? "batch"
                    : kind == StepKind::external    ? "extern"
                    : kind == StepKind::interactive ? "interactive"
                                                    : std::to_string(number);
  return fmt::format("job={} step={}", job.number, name);
}

Result<StepOption> resolve_option(const OptionSources& sources, StepKind kind) {
  const auto& inherited = sources.job         ? sources.job
                          : sources.directive ? sources.directive
                                              : sources.recorded;
  const auto& text = sources.given ? sources.given : inherited;
  if (!text) return StepOption{};
  return parse_job_option(*text).map([&](const JobOption& option) {
    return StepOption{option,
                      sources.given && sources.given != sources.job && kind != StepKind::batch};
  });
}

std::optional<std::string> option_directive(std::string_view script) {
  constexpr std::string_view flag = "--shmcheck";
  std::optional<std::string> found;
  if (!contains(script, flag)) return found;
  for (const auto whole_line : lines(script)) {
    const auto line = trim(whole_line);
    if (!line.empty() && !line.starts_with('#')) break;
    if (!whole_line.starts_with("#SBATCH") && !line.starts_with("#SCRON")) continue;
    for (const auto word : words(line.substr(1))) {
      if (word.starts_with('#')) break;
      if (key_value(word).key == flag)
        found = directive_value({word.begin() + flag.size(), line.end()});
    }
  }
  return found;
}

bool is_stale(const JobRecord& record, const StepId& step, bool is_held) {
  if (record.id.uid != step.job.uid) return true;
  // These two open a run, so only the same run's extern step can have come before them.
  if (step.kind == StepKind::batch) return record.store || !is_held;
  return step.kind == StepKind::external && !is_held;
}

bool needs_decision(const StepFacts& step, const std::optional<JobRecord>& record,
                    const SitePolicy& policy) {
  if (!record || !record->store || record->grant != step.job_memory) return true;
  return is_checked(step.option.value, policy) &&
         (!record->checked || (step.option.is_own && step.option.value.size));
}

bool wants_private_shm(const JobOption& option, const SitePolicy& policy) {
  return policy.grow && (option.private_shm || policy.private_shm);
}

bool gets_private_shm(const StepFacts& step, const std::optional<JobRecord>& record,
                      const SitePolicy& policy) {
  if (policy.dry_run || step.id.kind == StepKind::external) return false;
  return record && record->store ? record->private_shm
                                 : wants_private_shm(step.option.value, policy);
}

JobRecord first_record(const StepId& step) {
  return {.id = step.job,
          .node = step.node,
          .cluster = step.cluster,
          .name = step.job_name,
          .stepd = step.stepd,
          .started = step.started,
          .from_start = step.kind == StepKind::batch || step.kind == StepKind::external};
}

}  // namespace shmcheck
