#include "model/review.hpp"

namespace shmcheck {
namespace {

/// A shorter job is noted only at its end.
constexpr std::chrono::seconds first_note(2);

/// Whether shared memory was a real part of what reached the limit.
bool was_killed_for_shared_memory(const StepFacts& step, const Usage& usage) {
  if (!usage.at_memory_kill) return false;
  const auto& [shared, own] = *usage.at_memory_kill;
  const Bytes limit = step.step_memory.value_or(step.job_memory.value_or(shared + own));
  return std::max(shared, usage.peak.value_or(0)) >= limit / 5;
}

std::optional<Remark> cause_of_death(const StepFacts& step, const JobRecord& record,
                                     const Usage& usage, const std::optional<TaskEnd>& end) {
  if (was_killed_for_shared_memory(step, usage)) return Remark::killed_for_memory;
  if (usage.filled && (usage.has_collapsed || end)) return Remark::store_filled;
  if (!end || !end->any_failed) return std::nullopt;
  const bool came_near = usage.peak >= record.usable / 5 * 4;
  if (end->bus_error && (end->store_can_fill || came_near)) return Remark::store_filled;
  if (end->segments_are_exhausted) return Remark::segments_exhausted;
  if (end->tmp_is_full) return Remark::tmp_full;
  return std::nullopt;
}

bool is_news(std::optional<Bytes> told, Bytes peak, Bytes part) {
  return !told || peak > *told + std::max(*told / part, MiB);
}

}  // namespace

bool store_can_fill(const StepFacts& step, const Settings& settings, const SitePolicy& policy,
                    bool limits_are_enforced) {
  return settings.store == Store::disk || !policy.grow || policy.max || !step.job_memory ||
         !limits_are_enforced;
}

bool is_worth_a_review(const Usage& usage, std::chrono::milliseconds age, const Usage& reviewed,
                       std::chrono::milliseconds reviewed_age) {
  return usage.at_memory_kill.has_value() != reviewed.at_memory_kill.has_value() ||
         usage.has_collapsed != reviewed.has_collapsed ||
         (age >= first_note && reviewed_age < first_note) ||
         (age >= first_note / 2 && usage.peak &&
          is_news(reviewed.peak.value_or(0), *usage.peak, 32));
}

bool would_explain_bus_error(const JobRecord& record, const Usage& usage) {
  return !record.death_explained && usage.peak >= record.usable / 4;
}

Review review_step(const StepFacts& step, JobRecord record, const Usage& usage,
                   const std::optional<TaskEnd>& end, std::chrono::seconds age) {
  const bool is_over = end && end->is_last;
  if (usage.peak && (is_over || is_news(record.peak, *usage.peak, 32))) {
    record.peak = std::max(record.peak, usage.peak);
  }
  Review review{record};
  if (!record.store || step.id.kind == StepKind::external) return review;

  const auto cause =
      record.death_explained ? std::nullopt : cause_of_death(step, record, usage, end);
  if (cause) review.remarks.push_back(*cause);
  review.record.death_explained |= cause.has_value();

  const Bytes peak = std::max(record.peak.value_or(0), usage.mapped.value_or(Mapped{}).total());
  const bool script_will_tell =
      record.has_script && step.id.kind != StepKind::batch && !step.option.is_own;
  if (is_over && step.option.value.verbose && !script_will_tell &&
      is_news(record.reported_peak, peak, 20)) {
    review.record.reported_peak = peak;
    // The line that explains a death has the figures too.
    if (!review.record.death_explained) {
      review.remarks.push_back(end->any_failed ? Remark::peak_of_failure : Remark::peak);
    }
  }

  // While the job runs, each note waits for its peak to grow by half, which bounds their number.
  const bool has_asked = record.checked || step.option.value.verbose;
  const bool is_due = is_over ? is_news(record.noted_peak, peak, 50)
                              : age >= first_note && is_news(record.noted_peak, peak, 2);
  const bool has_use = peak >= MiB || (is_over && record.store == Store::disk);
  review.notes_job = step.node_index == 0 && (cause || (has_asked && has_use && is_due));
  if (review.notes_job) review.record.noted_peak = peak;
  return review;
}

}  // namespace shmcheck
