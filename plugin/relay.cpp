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
std::atomic<const std::string*> bus_error_line = nullptr;  // the first node's that offers one
bool always_drains = false;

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
    std::string text = line.data();
    if (!contains(text, "shmcheck: ")) continue;
    if (const auto mark = text.find(bus_error_mark); mark == std::string::npos) {
      dprintf(STDERR_FILENO, "%s", text.c_str());
    } else if (bus_error_line == nullptr) {
      bus_error_line = new std::string(text.erase(mark, bus_error_mark.size()));
    }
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

void drain(int status, void* /*unused*/) {
  if (status == 0 && !always_drains) return;
  for (const Deadline end = in(std::chrono::seconds(3)); open_streams > 0 && !has_passed(end);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (const auto* line = bus_error_line.load(); line != nullptr && status == 128 + SIGBUS) {
    dprintf(STDERR_FILENO, "%s", line->c_str());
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

void open_relay(bool is_verbose) {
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
  always_drains = is_verbose;
  on_exit(drain, nullptr);  // SPANK's exit hook is not told the status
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
