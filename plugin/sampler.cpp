#include "plugin/sampler.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

#include "node/cgroup.hpp"
#include "node/processes.hpp"
#include "plugin/launch.hpp"
#include "plugin/task_end.hpp"
#include "store/disk_store.hpp"
#include "store/shm_store.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono;

class Sampler {
 public:
  void watch() {
    for (auto pause = milliseconds(20); rest(pause);) {
      const auto began = thread_cpu_time();
      const Outcome& outcome = launch->board->current();
      if (outcome.is_recorded) look(outcome);
      constexpr int rest_per_work = 50;  // at most 2% of one CPU, however many ranks there are
      const bool keen = launch->step.id.kind == StepKind::daemons && outcome.settings &&
                        store_can_fill(launch->step, *outcome.settings, launch->policy,
                                       launch->readings.limits_are_enforced);
      pause = std::max(sampling_pause(age(), launch->slurm.accounting_interval, keen),
                       duration_cast<milliseconds>((thread_cpu_time() - began) * rest_per_work));
    }
  }

  Usage sample(const Outcome& outcome) {
    const std::lock_guard held(mutex_);
    if (!cgroup_) cgroup_ = own_step_cgroup();
    const auto reading = cgroup_ ? read_sample(cgroup_->directory(cgroup_->job)) : std::nullopt;
    if (reading) usage_.add(*reading);
    const bool was_killed = alarm_ && alarm_->has_rung() && reading;
    if (was_killed && !usage_.at_memory_kill) usage_.at_memory_kill = reading;
    if (!outcome.settings) return usage_;

    const bool on_disk = outcome.settings->store == Store::disk;
    if (on_disk && !record_) record_ = own_record();
    FileSystem shm = file_system_at(shm_path);
    if (shm.device != outcome.shm_device) shm = {};  // Slurm gave the tasks another
    const FileSystem disk = record_ ? file_system_at(record_->disk_directory) : FileSystem{};
    const bool is_newly_full = !usage_.filled && (is_full(shm) || is_full(disk));
    const auto files = launch->step.option.value.verbose || was_killed || is_newly_full
                           ? mapped_files()
                           : std::vector<MappedFile>{};
    const Mapped mapped = sum_windows(files, record_ ? record_->disk_directory : "");
    if (!files.empty()) usage_.add(mapped);

    const Bytes in_memory = reading ? reading->shared : std::min(mapped.in_memory, shm.used());
    usage_.add(Store::shm, shm, in_memory,
               mapped.in_memory > in_memory || launch->step.id.kind == StepKind::daemons);
    const Bytes written =
        is_newly_full && record_ ? written_on_disk(*record_, files, in(milliseconds(100))) : 0;
    usage_.add(Store::disk, disk, written, mapped.on_disk > written);
    return usage_;
  }

  void stop() {
    eventfd_write(stop_.get(), 1);
    // The thread may be waiting for the controller, and the step's end must not.
    static_cast<void>(busy_.try_lock_until(system_clock::now() + seconds(2)));
  }

 private:
  static nanoseconds thread_cpu_time() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time_of(time.tv_sec, time.tv_nsec).time_since_epoch();
  }

  milliseconds age() const { return duration_cast<milliseconds>(steady_clock::now() - started_); }

  /// False once the step is over. A cgroup at its limit may ring all the time, so after a ring the
  /// alarm is ignored for a part of the pause.
  bool rest(milliseconds pause) {
    std::array<pollfd, 2> events{pollfd{stop_.get(), POLLIN, 0},
                                 alarm_ ? alarm_->watched() : pollfd{-1, 0, 0}};
    if (std::exchange(has_rung_, false) &&
        poll(events.data(), 1, static_cast<int>(pause.count() / 4)) > 0)
      return false;
    poll(events.data(), events.size(), static_cast<int>(pause.count()));
    has_rung_ = events[1].revents != 0;
    return events[0].revents == 0;
  }

  void look(const Outcome& outcome) {
    const std::unique_lock busy(busy_, std::try_to_lock);
    if (!busy) return;
    try {
      const Usage usage = sample(outcome);
      if (const std::lock_guard held(mutex_); cgroup_ && !alarm_) alarm_.emplace(*cgroup_);
      // Until its tasks are forked, slurmstepd runs as the user at times, and cannot reach the
      // ledger.
      if (geteuid() != 0) return;
      restore_room(outcome);
      const bool is_urgent = usage.at_memory_kill || usage.has_collapsed;
      const bool has_grown =
          age() >= seconds(1) && usage.peak > reviewed_peak_ + reviewed_peak_ / 32;
      const bool is_first_due = age() >= seconds(2) && reviewed_age_ < seconds(2);
      if (!has_grown && !is_first_due && is_urgent == was_urgent_) return;
      review(usage, std::nullopt, duration_cast<seconds>(age()));
      std::tie(reviewed_peak_, reviewed_age_, was_urgent_) =
          std::tuple(usage.peak.value_or(0), age(), is_urgent);
    } catch (const Fault& fault) {
      if (!std::exchange(has_failed_, true)) log_fault(fault.what());
    }
  }

  void restore_room(const Outcome& outcome) {
    if (outcome.shm_owner != ShmOwner::node || allowed_growth(launch->policy) == Growth::none)
      return;
    const Bytes size = file_system_at(shm_path).size;
    if (size == shm_size_) return;
    const Ledger ledger = Ledger::create(log_line);
    const ShmMount shm;
    if (size != ledger.node(size).set_size && !is_disabled())
      settle_shm({ledger, shm}, Growth::restore, false);
    shm_size_ = shm.read().size;
  }

  std::vector<MappedFile> mapped_files() const {
    return shared_files(cgroup_ ? cgroup_processes(cgroup_->directory(cgroup_->job))
                                : descendants(getpid()));
  }

  const steady_clock::time_point started_ = steady_clock::now();
  const Fd stop_{eventfd(0, EFD_CLOEXEC)};
  std::timed_mutex busy_;  ///< held by the thread while it works, and for good once it must stop

  std::mutex mutex_;  ///< for these, which the hooks share
  Usage usage_;
  std::optional<StepCgroup> cgroup_;
  std::optional<MemoryAlarm> alarm_;
  std::optional<JobRecord> record_;  ///< of a job on disk

  bool has_rung_ = false;
  bool has_failed_ = false;
  bool was_urgent_ = false;
  Bytes shm_size_ = 0;
  Bytes reviewed_peak_ = 0;
  milliseconds reviewed_age_{};
};

Sampler* sampler = nullptr;  // never freed, as the thread may outlive the last hook

}  // namespace

void start_sampler() {
  sampler = new Sampler;
  // The thread is born with every signal blocked, so that slurmstepd's own threads get them.
  sigset_t all{};
  sigset_t before{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_t thread{};
  const auto run = [](void* /*unused*/) noexcept -> void* {
    try {
      sampler->watch();
    } catch (const std::exception& error) {
      log_fault(error.what());  // the peak so far stands
    }
    return nullptr;
  };
  if (pthread_create(&thread, nullptr, run, nullptr) == 0) pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Usage sample_now() { return sampler->sample(launch->board->current()); }

void stop_sampler() {
  if (sampler != nullptr) sampler->stop();
}

}  // namespace shmcheck
