// Reading SPANK's items and the job's variables into values.
#pragma once

#include <optional>
#include <string>

#include "model/session.hpp"
#include "model/step.hpp"
#include "plugin/spank.hpp"

namespace shmcheck {

StepId read_step_id(const Spank& spank, const std::string& cluster);

/// The start of a batch step's script; empty for any other step.
std::string read_script(const Spank& spank, const StepId& id);

OptionSources read_option_sources(const Spank& spank, std::string_view script);

StepFacts read_step_facts(const Spank& spank, const StepId& id, const StepOption& option,
                          const std::optional<JobRecord>& record, const SitePolicy& policy);

/// What the step's script and command line say of the session directory.
Mentions read_mentions(const Spank& spank, std::string_view script);

/// These two run as the user.
SessionPlace read_session_place(const Spank& spank, Mentions mentions);
SessionHazards read_session_hazards(const Spank& spank,
                                    const std::optional<std::string>& task_prolog);

}  // namespace shmcheck
