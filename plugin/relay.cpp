#include "plugin/relay.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "model/mpis.hpp"
#include "model/text.hpp"
#include "node/clock.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

constexpr const char* relay_variable = "SLURM_SHMCHECK_RELAY";

std::atomic<int> open_streams = 0;

/// An abstract name, which leaves no file behind.
sockaddr_un address_of(std::string_view name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  return address;
}

bool is_own_user(const Fd& stream) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(stream.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == getuid();
}

void show_own_lines(const Fd& stream) {
  std::array<char, 4096> line{};
  FILE* reader = fdopen(fcntl(stream.get(), F_DUPFD_CLOEXEC, 0), "r");
  while (reader != nullptr && fgets(line.data(), line.size(), reader) != nullptr) {
    if (contains(line.data(), "shmcheck: ")) dprintf(STDERR_FILENO, "%s", line.data());
  }
  if (reader != nullptr) static_cast<void>(fclose(reader));
  --open_streams;
}

void accept_streams(const Fd& listener) noexcept {
  sigset_t all{};
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  try {
    while (Fd stream{accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      if (!is_own_user(stream)) continue;
      ++open_streams;
      std::thread(show_own_lines, std::move(stream)).detach();
    }
  } catch (const std::exception&) {
    return;  // later steps find the relay gone, and go through the controller
  }
}

bool starts_muted_daemons() {
  const auto here = status_of(open_trusted_directory("/dev"), "null");
  struct stat error {};
  if (!here || fstat(STDERR_FILENO, &error) != 0 || !S_ISCHR(error.st_mode) ||
      error.st_rdev != here->st_rdev)
    return false;
  const auto command = read_file("/proc/self/cmdline").value_or("");
  return std::ranges::any_of(split(command, std::string_view("\0", 1)), is_muted_daemon);
}

}  // namespace

void open_relay() {
  const auto name = fmt::format("shmcheck.{}.{}", getpid(),
                                std::chrono::system_clock::now().time_since_epoch().count());
  const sockaddr_un address = address_of(name);
  Fd listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    return;
  }
  std::thread(accept_streams, std::move(listener)).detach();
  setenv(relay_variable, name.c_str(), 1);
}

void drain_relay() {
  for (const Deadline end = in(std::chrono::seconds(3)); open_streams > 0 && !has_passed(end);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void join_relay() {
  const char* name = std::getenv(relay_variable);
  if (name == nullptr || !starts_muted_daemons()) return;
  const sockaddr_un address = address_of(name);
  const Fd stream(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(stream.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
      is_own_user(stream) && dup2(stream.get(), STDERR_FILENO) >= 0) {
    setenv(relayed_variable, "1", 1);
  }
}

}  // namespace shmcheck
