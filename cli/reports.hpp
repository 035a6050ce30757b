// What `estimate` and `nodes` found. output/ prints that as text or as JSON.
#pragma once

#include <string>
#include <vector>

#include "cli/job.hpp"
#include "model/paste_lines.hpp"
#include "model/survey.hpp"

namespace shmcheck {

struct Estimate : JobEstimate {
  Footprint footprint;  ///< for the job's own library, where the plugin's covers every one
  Bytes asked = 0;
  bool was_tested = false;
  PasteLines paste;
};

struct NodesReport : Survey {
  std::vector<std::string> unknowns;
};

void print_uncounted(const std::vector<std::string>& subjects);
void print_text(const Question& question, const Estimate& estimate);
void print_json(const Question& question, const Estimate& estimate);
void print_json(const Question& question, const NodesReport& report);

}  // namespace shmcheck
