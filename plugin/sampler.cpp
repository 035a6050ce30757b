#include "plugin/sampler.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "plugin/launch.hpp"
#include "plugin/meter.hpp"
#include "plugin/task_end.hpp"
#include "store/shm_store.hpp"

namespace shmcheck {
namespace {

using namespace std::chrono;

class Sampler {
 public:
  void watch() {
    while (rest()) {
      const std::unique_lock busy(busy_, std::try_to_lock);
      const Outcome& outcome = launch->board->current();
      if (!busy || !outcome.is_recorded) continue;
      try {
        look(outcome);
      } catch (const Fault& fault) {
        if (!std::exchange(has_failed_, true)) log_fault(fault.what());
      }
    }
  }

  void stop() {
    eventfd_write(stop_.get(), 1);
    // The thread may be waiting for the controller, and the step's end must not.
    static_cast<void>(busy_.try_lock_until(system_clock::now() + seconds(2)));
  }

  Meter meter;

 private:
  milliseconds age() const { return duration_cast<milliseconds>(steady_clock::now() - started_); }

  /// False once the step is over. A cgroup at its limit may ring all the time, so after a ring the
  /// alarm is ignored for a part of the pause.
  bool rest() {
    const auto& settings = launch->board->current().settings;
    const bool keen =
        launch->step.id.kind == StepKind::daemons && settings && launch->store_can_fill(*settings);
    const auto pause =
        static_cast<int>(sampling_pause(age(), launch->slurm.accounting_interval, keen).count());
    std::array<pollfd, 2> events{pollfd{stop_.get(), POLLIN, 0}, meter.alarm()};
    if (has_rung_ && poll(events.data(), 1, pause / 4) > 0) return false;
    poll(events.data(), events.size(), pause);
    has_rung_ = events[1].revents != 0;
    return events[0].revents == 0;
  }

  void look(const Outcome& outcome) {
    const Usage usage = meter.sample(outcome);
    if (geteuid() != 0) return;
    if (outcome.shm_owner == ShmOwner::node && allowed_growth(launch->policy) != Growth::none)
      restore_room();
    if (!is_worth_a_review(usage, age(), reviewed_, reviewed_age_)) return;
    review(usage, std::nullopt, duration_cast<seconds>(age()));
    reviewed_ = usage;
    reviewed_age_ = age();
  }

  void restore_room() {
    const ShmMount shm;
    const Bytes size = shm.read().size;
    if (size == shm_size_) return;
    const Ledger ledger = Ledger::create(log_line);
    if (size != ledger.node(size).set_size && !is_disabled())
      settle_shm({ledger, shm}, Growth::restore, false);
    shm_size_ = shm.read().size;
  }

  const steady_clock::time_point started_ = steady_clock::now();
  const Fd stop_{eventfd(0, EFD_CLOEXEC)};
  std::timed_mutex busy_;  ///< held by the thread while it works, and for good once it must stop
  bool has_rung_ = false;
  bool has_failed_ = false;
  Bytes shm_size_ = 0;
  Usage reviewed_;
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

Usage sample_now() { return sampler->meter.sample(launch->board->current()); }

void stop_sampler() {
  if (sampler != nullptr) sampler->stop();
}

}  // namespace shmcheck
