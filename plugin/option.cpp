#include "plugin/option.hpp"

#include "model/job_option.hpp"
#include "model/text.hpp"

namespace shmcheck {
namespace {

std::optional<std::string> given;

int take_value(int /*unused*/, const char* value, int remote) noexcept {
  try {
    // Slurm passes a bare option on in three spellings.
    const auto text = trim(value != nullptr ? value : "");
    given = text.empty() || text == "(null)" ? "store=auto" : text;
    if (remote != 0) return 0;  // the step parses it again, and must not fail here
    const auto option = parse_job_option(*given);
    if (!option) tell_user_error(option.error());
    return option ? 0 : -1;
  } catch (const std::exception&) {
    return 0;
  }
}

}  // namespace

void register_option(const Spank& spank) {
  constexpr int optional_value = 2;
  // Slurm copies the option, and never writes through these pointers.
  spank_option option{
      const_cast<char*>("shmcheck"),
      const_cast<char*>("[ITEM,...]"),
      const_cast<char*>("check that each node can hold the job's shared memory. ITEM: SIZE, "
                        "per-rank=SIZE, windows=N, store=auto|memory|disk, private, huge, "
                        "sync[=N], offload, verbose, off. See shmcheck(8)."),
      optional_value,
      0,
      take_value};
  spank_option_register(spank.handle(), &option);
}

const std::optional<std::string>& given_option() { return given; }

}  // namespace shmcheck
