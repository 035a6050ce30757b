#include "plugin/launch.hpp"

#include "controller/job_control.hpp"
#include "model/text.hpp"

namespace shmcheck {

const Launch* launch = nullptr;
const Forecast* forecast = nullptr;
const std::string* early_fault = nullptr;

void say(const StepFacts& step, Tone tone, const std::vector<std::string>& lines) {
  const bool is_sent = tone != Tone::routine || step.speaks();
  std::vector<std::string> unheard;
  for (const auto& line : lines) {
    // An error names its node itself, which may be another.
    const auto text = tone == Tone::error ? line : fmt::format("{}: {}", step.id.node, line);
    (!is_sent ? log_line : tone == Tone::error ? tell_user_error : tell_user)(text);
    if (is_sent && step.is_muted) unheard.push_back("shmcheck: " + text);
  }
  if (unheard.empty()) return;
  try {
    notify_job(step.id.job.number, join(unheard, "\n"));
  } catch (const Fault& fault) {
    log_line(fault.what());
  }
}

}  // namespace shmcheck
