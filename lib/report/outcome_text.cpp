#include "report/outcome_text.hpp"

namespace shmcheck {

std::string peak_text(Bytes peak) {
  if (peak == 0)
    return "peak 0 MiB: no shared-memory window was seen, so there is no size to declare";
  return fmt::format("peak {} of windows; next time declare --shmcheck={}", format_size(peak),
                     format_flag_size(peak));
}

std::string bus_error_text(Store store, Bytes usable) {
  return fmt::format(
      "a task died of SIGBUS, probably because its shared memory outgrew {}, which had room for "
      "{}. Declare the total with --shmcheck=SIZE and cover it with --mem.",
      store == Store::disk ? "the disk" : "/dev/shm", format_size(usable));
}

std::string memory_kill_text(Bytes shared, Bytes memory) {
  return fmt::format(
      "a task was killed at the job's memory limit{} while it held {} of shared memory, which "
      "counts against that limit. Raise --mem, or declare --shmcheck=SIZE so that windows too "
      "large "
      "for memory go to disk.",
      memory > 0 ? " of " + format_size(memory) : "", format_size(shared));
}

}  // namespace shmcheck
