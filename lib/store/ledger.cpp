#include "store/ledger.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <ctime>
#include <thread>

#include "model/text.hpp"
#include "node/fault.hpp"
#include "node/file_system.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view job_prefix = "job.";
constexpr std::string_view mount_prefix = "shm.";
constexpr std::string_view run_cure = "check that /run is writable and has room";

std::string job_file(std::uint32_t number) { return fmt::format("{}{}", job_prefix, number); }

}  // namespace

bool is_disabled() { return access((std::string(state_path) + "/disabled").c_str(), F_OK) == 0; }

Ledger::Ledger(Fd directory, std::string path, Log logger)
    : directory_(std::move(directory)), path_(std::move(path)), log_(logger) {
  struct stat status {};
  if (fstat(directory_.get(), &status) != 0 || status.st_uid != geteuid()) {
    throw Fault(fmt::format("{} does not belong to root; remove it", path_));
  }
  // An admin may have made it by hand, for the disable file.
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0) fchmod(directory_.get(), S_IRWXU);
}

std::optional<Ledger> Ledger::open(Log log, const std::string& path) {
  Fd directory(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (directory) return Ledger(std::move(directory), path, log);
  if (errno == ENOENT) return std::nullopt;
  throw_errno("open", path, errno == EACCES ? "run as root" : "remove it, and it is made anew");
}

Ledger Ledger::create(Log log, const std::string& path) {
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_errno("make", path, run_cure);
  auto ledger = open(log, path);
  if (!ledger) throw_errno("open", path, run_cure);
  return std::move(*ledger);
}

Fd Ledger::lock(std::chrono::seconds patience) const {
  using namespace std::chrono;
  Fd file(openat(directory_.get(), "lock", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
                 S_IRUSR | S_IWUSR));
  if (!file) throw_errno("open", path_ + "/lock", run_cure);
  const auto deadline = steady_clock::now() + patience;
  for (microseconds pause(50); flock(file.get(), LOCK_EX | LOCK_NB) != 0;
       pause = std::min(pause * 2, microseconds(5000))) {
    if (steady_clock::now() > deadline) {
      throw Fault(fmt::format("{}/lock stayed locked for {} s; find its holder with lslocks", path_,
                              patience.count()));
    }
    std::this_thread::sleep_for(pause);
  }
  return file;
}

std::optional<std::string> Ledger::read(const std::string& name) const {
  const Fd file(
      openat(directory_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  return read_all(file, 64 * KiB).value_or("");  // what cannot be read counts as corrupt
}

void Ledger::write(const std::string& name, std::string_view text) const {
  constexpr const char* draft = "draft";  // one name will do, since writers hold the lock
  const Fd file(openat(directory_.get(), draft,
                       O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file || ::write(file.get(), text.data(), text.size()) != std::ssize(text) ||
      renameat(directory_.get(), draft, directory_.get(), name.c_str()) != 0) {
    throw_errno("write", path_ + "/" + name, run_cure);
  }
}

std::vector<std::uint32_t> Ledger::numbers_after(std::string_view prefix) const {
  std::vector<std::uint32_t> numbers;
  for (const auto& name : list_directory(directory_)) {
    if (!name.starts_with(prefix)) continue;
    if (const auto number = parse_count(name.substr(prefix.size()), 0, UINT32_MAX)) {
      numbers.push_back(*number);
    }
  }
  return numbers;
}

std::optional<JobRecord> Ledger::job(std::uint32_t number) const {
  const auto text = read(job_file(number));
  if (!text) return std::nullopt;
  if (auto record = job_from_text(*text)) return record;
  throw Fault(
      fmt::format("{}/{} is corrupt; it is removed when the job ends", path_, job_file(number)));
}

Ledger::Jobs Ledger::jobs() const {
  Jobs jobs;
  for (const auto number : numbers_after(job_prefix)) {
    if (const auto text = read(job_file(number))) jobs[number] = job_from_text(*text);
  }
  return jobs;
}

Claims Ledger::sum_claims(const Jobs& jobs) {
  Claims sum;
  for (const auto& [number, record] : jobs) {
    if (record) sum = sum + record->claims;
  }
  return sum;
}

NodeRecord Ledger::node() const {
  const auto text = read("node");
  if (const auto record = node_from_text(text.value_or(""))) return *record;
  if (text) {
    log(
        fmt::format("{}/node is corrupt; rebuilding it. Check the size of /dev/shm once the "
                    "node is idle",
                    path_));
  }
  const auto all = jobs();
  NodeRecord rebuilt{.claims = sum_claims(all)};
  for (const auto& [number, record] : all) {
    if (!record || record->site_size == 0) continue;
    rebuilt.site_size = record->site_size;
    rebuilt.set_size = file_system_at(shm_path).size;
  }
  return rebuilt;
}

void Ledger::save(const JobRecord& record) const {
  write(job_file(record.id.number), to_text(record));
}

void Ledger::save(const NodeRecord& record) const { write("node", to_text(record)); }

void Ledger::forget(std::uint32_t number) const {
  if (unlinkat(directory_.get(), job_file(number).c_str(), 0) != 0 && errno != ENOENT) {
    throw_errno("remove", path_ + "/" + job_file(number), run_cure);
  }
}

std::chrono::seconds Ledger::unconfirmed_for(std::uint32_t number) const {
  auto status = status_of(directory_, job_file(number));
  if (!status) status = status_of(directory_, fmt::format("{}{}", mount_prefix, number));
  return std::chrono::seconds(status ? std::time(nullptr) - status->st_mtime : 0);
}

void Ledger::confirm(std::uint32_t number) const {
  utimensat(directory_.get(), job_file(number).c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

void Ledger::note_slurmd(const SlurmdNote& note) const {
  const Fd held = lock();
  write("slurmd", fmt::format("{} {} {}\n", note.pid, note.mount_namespace, note.shm));
}

std::optional<SlurmdNote> Ledger::noted_slurmd() const {
  const auto text = read("slurmd").value_or("");
  const auto fields = words(text);
  if (fields.size() != 3) return std::nullopt;
  const auto number = [&](std::size_t index) { return to_number(fields[index]).value_or(0); };
  return SlurmdNote{static_cast<pid_t>(number(0)), number(1), number(2)};
}

std::string Ledger::mount_point(std::uint32_t number) const {
  return fmt::format("{}/{}{}", path_, mount_prefix, number);
}

std::vector<std::uint32_t> Ledger::jobs_with_mounts() const { return numbers_after(mount_prefix); }

}  // namespace shmcheck
