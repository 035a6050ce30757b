#include "plugin/meter.hpp"

#include <unistd.h>

#include "model/mpis.hpp"
#include "node/file_system.hpp"
#include "node/processes.hpp"
#include "node/tree.hpp"
#include "plugin/launch.hpp"
#include "plugin/task_end.hpp"
#include "store/disk_store.hpp"

namespace shmcheck {
namespace {

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time_of(time.tv_sec, time.tv_nsec).time_since_epoch();
}

}  // namespace

Usage Meter::sample(const Outcome& outcome) {
  const std::lock_guard held(mutex_);
  if (!cgroup_) cgroup_ = own_step_cgroup();
  // First, so that a kill is never paired with a reading from before it.
  const bool has_rung = alarm_ && alarm_->has_rung();
  const auto reading = cgroup_ ? read_sample(*cgroup_) : std::nullopt;
  if (reading) usage_.add(*reading);
  const bool was_killed = has_rung && reading && !usage_.at_memory_kill;
  if (was_killed) usage_.at_memory_kill = reading;
  if (outcome.settings) weigh_stores(outcome, reading, was_killed);
  return usage_;
}

pollfd Meter::alarm() {
  const std::lock_guard held(mutex_);
  if (cgroup_ && !alarm_) alarm_.emplace(*cgroup_);
  return alarm_ ? alarm_->watched() : pollfd{-1, 0, 0};
}

void Meter::weigh_stores(const Outcome& outcome, std::optional<Sample> reading, bool was_killed) {
  // Until its tasks are forked, slurmstepd runs as the user at times, and cannot reach the ledger.
  if (outcome.settings->store == Store::disk && !on_disk_ && geteuid() == 0)
    on_disk_ = own_record();
  FileSystem shm = file_system_at(shm_path);
  if (shm.device != outcome.shm_device) shm = {};  // Slurm gave the tasks another
  const FileSystem disk = on_disk_ ? file_system_at(on_disk_->disk_directory) : FileSystem{};

  const bool is_newly_full = !usage_.filled && (is_full(shm) || is_full(disk));
  const bool is_wanted = launch->step.option.value.verbose || is_newly_full;
  const bool reads_mappings = was_killed || (is_wanted && has_passed(next_mapping_));
  const auto files = reads_mappings ? read_mappings() : std::vector<MappedFile>{};
  const Mapped mapped = sum_windows(files, on_disk_ ? on_disk_->disk_directory : "");
  if (!files.empty()) usage_.add(mapped);

  // The ranks of mpirun's daemon may be dead by now, and its exit status will not tell.
  const Bytes held = reading ? reading->shared : std::min(mapped.in_memory, shm.used());
  usage_.add(Store::shm, shm, held,
             mapped.in_memory > held || launch->step.id.kind == StepKind::daemons);
  const bool reads_disk = reads_mappings && is_full(disk);
  const Bytes written =
      reads_disk ? written_on_disk(*on_disk_, files, in(std::chrono::milliseconds(100))) : 0;
  usage_.add(Store::disk, disk, written, mapped.on_disk > written);
}

std::vector<MappedFile> Meter::read_mappings() {
  constexpr int rest_per_work = 50;  // at most 2% of one CPU, however many ranks there are
  const auto began = thread_cpu_time();
  auto files = shared_files(cgroup_ ? cgroup_processes(cgroup_->directory(cgroup_->job))
                                    : descendants(getpid()));
  for (auto& file : files) {
    if (segment_at(file.path) == Segment::movable_pool)
      file.extent = inspect_target(file.handle).value_or(FileInfo{}).size;
  }
  next_mapping_ = std::chrono::steady_clock::now() + (thread_cpu_time() - began) * rest_per_work;
  return files;
}

}  // namespace shmcheck
