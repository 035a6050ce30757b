#include "plugin/peak_sampler.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>

#include "node/mappings.hpp"

namespace shmcheck {
namespace {

/// Message and start-up segments, which a declared size does not include.
bool is_transport(const MappedFile& file) {
  constexpr std::array<std::string_view, 9> marks{"vader_segment", "sm_segment", "ucx_shm",
                                                  "psm",           "Intel_MPI",  "dstor",
                                                  "gds",           "hwloc.sm",   "shared_mem_cuda"};
  return std::ranges::any_of(marks,
                             [&](auto mark) { return file.path.find(mark) != std::string::npos; });
}

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

PeakSampler::PeakSampler(std::vector<std::string> directories)
    : directories_(std::move(directories)), thread_([this] { watch(); }) {}

PeakSampler::~PeakSampler() {
  {
    const std::lock_guard held(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void PeakSampler::watch() noexcept {
  using namespace std::chrono;
  constexpr int rest_per_work = 50;  // at most 2% of one CPU, however many ranks there are
  constexpr steady_clock::duration shortest_rest = milliseconds(20);
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  try {
    std::unique_lock held(mutex_);
    for (auto rest = shortest_rest; !wake_.wait_for(held, rest, [&] { return stopping_; });) {
      const auto start = thread_cpu_time();
      Bytes total = 0;
      for (const auto& file : shared_files(descendants(getpid()), directories_)) {
        total += is_transport(file) ? 0 : file.extent;
      }
      peak_ = std::max(peak_.load(), total);
      rest = std::max(shortest_rest, (thread_cpu_time() - start) * rest_per_work);
    }
  } catch (const std::exception&) {
    return;  // out of memory: the peak so far stands
  }
}

}  // namespace shmcheck
