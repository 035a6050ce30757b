// Every flag of sbatch from Slurm 22.05 on, and words read as sbatch reads them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace shmcheck {

enum class Takes { nothing, value, optional_value };

enum class Bearing {
  none,       ///< on neither ranks nor memory
  admission,  ///< likewise, but a site may want it, so the lines to paste keep it
  is_counted,
  uncounted,
  own,  ///< shmcheck's, and not for sbatch
};

struct SlurmFlag {
  std::string_view name;
  Takes takes = Takes::value;
  Bearing bearing = Bearing::none;
  char letter = 0;
  std::string_view variable{};  ///< after SBATCH_
  int since = 0;                ///< the first release that has it
};

std::span<const SlurmFlag> slurm_flags();

/// `name` is in the table.
const SlurmFlag& slurm_flag(std::string_view name);

struct Word {
  std::string text;
  std::string place;  ///< "job.sh line 3: ", or empty on the command line
};

struct FlagUse {
  const SlurmFlag* flag = nullptr;  ///< null for any other word, which is then `value`
  std::string value;
  std::string place;
  bool is_variable = false;
};

/// A variable turns a flag without a value off, unless it is empty, "yes" or a number above 0.
bool is_turned_off(const FlagUse& use);

bool ignores_pbs(const std::vector<FlagUse>& uses);

/// With getopt_long, and so with its abbreviations. `flags` must outlive the result.
Result<std::vector<FlagUse>> read_flags(const std::vector<Word>& words,
                                        std::span<const SlurmFlag> flags,
                                        std::span<const SlurmFlag> more_flags = {});

}  // namespace shmcheck
