// Watches the windows of a step's processes, since they are gone by the time a task has exited.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "model/bytes.hpp"

namespace shmcheck {

class PeakSampler {
 public:
  explicit PeakSampler(std::vector<std::string> directories);
  PeakSampler(const PeakSampler&) = delete;
  PeakSampler& operator=(const PeakSampler&) = delete;
  ~PeakSampler();

  /// The largest total so far, by mapped size: that is what Open MPI wants free.
  Bytes peak() const { return peak_; }

 private:
  void watch() noexcept;

  std::vector<std::string> directories_;
  std::atomic<Bytes> peak_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace shmcheck
