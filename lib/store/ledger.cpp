#include "store/ledger.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <thread>

#include "model/text.hpp"
#include "node/fault.hpp"

namespace shmcheck {
namespace {

constexpr std::string_view run_cure = "check that /run is writable and has room";
constexpr mode_t root_only = S_IRUSR | S_IWUSR;

}  // namespace

bool is_disabled() { return access((std::string(state_path) + "/disabled").c_str(), F_OK) == 0; }

Lock::~Lock() { flock(file_.get(), LOCK_UN); }

Ledger::Ledger(Fd directory, std::string path, Log logger)
    : directory_(std::move(directory)), path_(std::move(path)), log_(logger) {}

std::optional<Ledger> Ledger::open(Log log, const std::string& path) {
  Fd directory(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!directory && errno == ENOENT) return std::nullopt;
  if (!directory)
    throw_errno("open", path, errno == EACCES ? "run as root" : "remove it, and it is made anew");
  struct stat status {};
  if (fstat(directory.get(), &status) != 0 || status.st_uid != geteuid()) {
    throw Fault(fmt::format("{} does not belong to this user; run as root, or remove it", path));
  }
  return Ledger(std::move(directory), path, log);
}

Ledger Ledger::create(Log log, const std::string& path) {
  if (mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_errno("make", path, run_cure);
  auto ledger = open(log, path);
  if (!ledger) throw_errno("open", path, run_cure);
  // An admin may have made it by hand, for the disable file.
  const auto status = status_of(ledger->directory_, ".");
  if (status && (status->st_mode & (S_IRWXG | S_IRWXO)) != 0)
    fchmod(ledger->directory_.get(), S_IRWXU);
  return std::move(*ledger);
}

Lock Ledger::lock(std::chrono::seconds patience) const {
  using namespace std::chrono;
  Fd file(openat(directory_.get(), "lock", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, root_only));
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
  return Lock(std::move(file));
}

std::optional<std::string> Ledger::read(const std::string& name) const {
  const Fd file(
      openat(directory_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file && errno == EACCES) throw_errno("read", path_ + "/" + name, "run as root");
  return read_all(file, 256 * KiB).value_or("");  // what cannot be read counts as corrupt
}

void Ledger::write(const std::string& name, std::string_view text) const {
  constexpr const char* draft = "draft";  // one name will do, since writers hold the lock
  const Fd file(openat(directory_.get(), draft,
                       O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, root_only));
  if (!file || ::write(file.get(), text.data(), text.size()) != std::ssize(text) ||
      renameat(directory_.get(), draft, directory_.get(), name.c_str()) != 0) {
    throw_errno("write", path_ + "/" + name, run_cure);
  }
}

Slot Ledger::reread(const Slot& slot) const {
  const auto text = read(slot.file);
  auto record = text ? job_from_text(*text) : std::nullopt;
  const bool is_corrupt = text && !record;
  return {slot.file, slot.number, std::move(record), is_corrupt};
}

Slot Ledger::slot(std::uint32_t number, const std::string& node) const {
  Slot own = reread({fmt::format("job.{}.{}", number, node), number});
  if (own.record || own.is_corrupt) return own;
  Slot first = reread({fmt::format("job.{}", number), number});
  const bool is_anothers =
      first.record && !first.record->node.empty() && first.record->node != node;
  return is_anothers ? own : first;
}

/// Records are "job.ID[.NODE]" and "ended.ID.TOKEN".
std::vector<Slot> Ledger::empty_slots(std::string_view prefix) const {
  const auto names = list_directory(directory_);
  if (!names) throw_errno("list", path_, "remove it, and it is made anew");
  std::vector<Slot> slots;
  for (const auto& name : *names) {
    if (!name.starts_with(prefix)) continue;
    const auto parts = split(name, ".");
    const auto number = parts.size() > 1 ? parse_count(parts[1], 1, UINT32_MAX).value_or(0) : 0;
    if (number > 0 && (parts[0] == "job" || parts[0] == "ended")) slots.push_back({name, number});
  }
  std::ranges::sort(slots, {}, [](const Slot& slot) { return std::tie(slot.number, slot.file); });
  return slots;
}

std::vector<Slot> Ledger::slots() const {
  auto slots = empty_slots("");
  for (auto& slot : slots) slot = reread(slot);
  std::erase_if(slots, [](const Slot& slot) { return !slot.record && !slot.is_corrupt; });
  return slots;
}

std::vector<Slot> Ledger::ended_slots() const {
  auto slots = empty_slots("ended.");
  for (auto& slot : slots) slot = reread(slot);
  return slots;
}

bool Ledger::has_other_record(const Slot& slot) const {
  return std::ranges::any_of(
      empty_slots(fmt::format("job.{}", slot.number)),
      [&](const Slot& other) { return other.number == slot.number && other.file != slot.file; });
}

std::vector<JobRecord> Ledger::running_jobs() const {
  std::vector<JobRecord> jobs;
  for (auto& slot : slots()) {
    if (slot.record && !slot.has_ended()) jobs.push_back(std::move(*slot.record));
  }
  return jobs;
}

NodeRecord Ledger::node(Bytes shm_size) const {
  const auto text = read("node");
  if (const auto record = node_from_text(text.value_or(""))) return *record;
  if (text) {
    log(fmt::format(
        "{}/node is corrupt; rebuilding it. Check the size of /dev/shm once the node is idle",
        path_));
  }
  NodeRecord rebuilt;
  for (const auto& slot : slots()) {
    if (!slot.record) continue;
    rebuilt.add(*slot.record);
    if (slot.record->claims.room == 0 || !slot.record->site_size) continue;
    rebuilt.site_size = slot.record->site_size;
    rebuilt.set_size = shm_size;
  }
  return rebuilt;
}

void Ledger::save(const std::string& file, const JobRecord& record) const {
  write(file, to_text(record));
}

void Ledger::save(const NodeRecord& record) const { write("node", to_text(record)); }

void Ledger::forget(const Slot& slot) const {
  if (unlinkat(directory_.get(), slot.file.c_str(), 0) != 0 && errno != ENOENT) {
    throw_errno("remove", path_ + "/" + slot.file, run_cure);
  }
}

std::vector<Waiter> Ledger::line() const { return line_from_text(read("line").value_or("")); }

void Ledger::save(const std::vector<Waiter>& line) const { write("line", to_text(line)); }

std::chrono::seconds Ledger::unconfirmed_for(const Slot& slot) const {
  const auto status = status_of(directory_, slot.file);
  return std::chrono::seconds(
      status ? std::max<std::time_t>(std::time(nullptr) - status->st_mtime, 0) : 0);
}

void Ledger::confirm(const Slot& slot) const {
  utimensat(directory_.get(), slot.file.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

void Ledger::note_slurmd(const SlurmdNote& note) const {
  const Lock held = lock();
  write("slurmd", fmt::format("{} {} {}\n", note.pid, note.mount_namespace, note.shm));
}

std::optional<SlurmdNote> Ledger::noted_slurmd() const {
  const auto text = read("slurmd").value_or("");
  const auto fields = words(text);
  if (fields.size() < 3) return std::nullopt;
  const auto number = [&](std::size_t index) { return to_number(fields[index]).value_or(0); };
  return SlurmdNote{static_cast<pid_t>(number(0)), number(1), number(2)};
}

// The count is the file's length, as an append is atomic.
void Ledger::count_fault() const {
  const Fd file(openat(directory_.get(), "faults",
                       O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, root_only));
  [[maybe_unused]] const auto written = ::write(file.get(), "\n", 1);
}

std::uint64_t Ledger::faults() const {
  const auto status = status_of(directory_, "faults");
  return status ? static_cast<std::uint64_t>(status->st_size) : 0;
}

}  // namespace shmcheck
