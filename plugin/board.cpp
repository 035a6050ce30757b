#include "plugin/board.hpp"

#include <sched.h>
#include <sys/mman.h>

#include <ctime>
#include <new>

#include "node/fault.hpp"

namespace shmcheck {
namespace {

constexpr Outcome unaided{};

bool take(sem_t& semaphore) {
  constexpr std::time_t patience = 15;  // well above the ledger's lock
  timespec deadline{};
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += patience;
  while (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &deadline) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

}  // namespace

CpuSet own_cpus() {
  CpuSet cpus;  // an array of unsigned long, like the kernel's mask
  sched_getaffinity(0, sizeof cpus, reinterpret_cast<cpu_set_t*>(&cpus));
  return cpus;
}

Board& Board::create() {
  void* memory =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw_errno("map", "a shared page", "check the node's memory");
  auto* board = new (memory) Board;
  sem_init(&board->ready_, 1, 0);
  sem_init(&board->bindings_turn_, 1, 1);
  return *board;
}

void Board::publish(const Outcome& outcome) {
  outcome_ = outcome;
  published_ = true;
  sem_post(&ready_);
}

const Outcome& Board::await() {
  if (!published_ && take(ready_)) sem_post(&ready_);  // each waiter wakes the next
  return current();
}

const Outcome& Board::current() const { return published_ ? outcome_ : unaided; }

std::optional<Bindings> Board::add_binding(std::uint32_t tasks) {
  const CpuSet own = own_cpus();
  if (!take(bindings_turn_)) return std::nullopt;
  bindings_.overlap |= (bindings_.cpus & own).any();
  bindings_.cpus |= own;
  const bool last = ++bound_tasks_ == tasks;
  sem_post(&bindings_turn_);
  return last ? std::optional(bindings_) : std::nullopt;
}

}  // namespace shmcheck
