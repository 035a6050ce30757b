// Checks of the node that the command runs on.
#include <unistd.h>

#include <algorithm>

#include "cli/doctor/checks.hpp"
#include "cli/output/terminal.hpp"
#include "model/footprint.hpp"
#include "model/text.hpp"
#include "node/file_system.hpp"
#include "node/logind.hpp"
#include "node/processes.hpp"
#include "node/shared_library.hpp"
#include "store/disk_store.hpp"
#include "store/ledger.hpp"

namespace shmcheck {
namespace {

bool is_slurmd(pid_t pid) { return read_file(fmt::format("/proc/{}/comm", pid)) == "slurmd\n"; }

Finding check_slurmd() {
  if (std::ranges::none_of(all_processes(), is_slurmd)) {
    return {"slurmd", Level::failure, "slurmd is not running", "start it"};
  }
  if (geteuid() != 0)
    return {"slurmd", Level::warning, "only root can tell whether slurmd has loaded the plugin",
            "run this as root"};
  const auto ledger = Ledger::open(complain);
  if (const auto noted = ledger ? ledger->noted_slurmd() : std::nullopt;
      !noted || !is_slurmd(noted->pid)) {
    return {"slurmd", Level::failure,
            "slurmd started without the plugin, so nothing is cleaned up when a job ends",
            "restart slurmd; `scontrol reconfigure` may not be enough"};
  }
  if (is_disabled()) {
    return {"slurmd", Level::warning, "the plugin is switched off on this node",
            fmt::format("remove {}/disabled", state_path)};
  }
  return {"slurmd", Level::ok, "started with the plugin"};
}

Finding check_libraries() {
  try {
    for (const char* soname : on_demand_libraries) const SharedLibrary library(soname);
  } catch (const Fault& fault) {
    return {"libraries", Level::failure, "a library that some jobs need is missing", fault.what()};
  }
  return {"libraries", Level::ok,
          join({on_demand_libraries.begin(), on_demand_libraries.end()}, ", ")};
}

Finding check_shm() {
  const auto shm = file_system_at(shm_path);
  if (shm.kind == FileSystemKind::memory) return {"shm", Level::ok, "/dev/shm is a tmpfs"};
  return {"shm", Level::failure, "/dev/shm is not a writable tmpfs, so no job is helped",
          "mount a tmpfs there"};
}

Finding check_disk(const std::string& path, const FileSystem& tmp, const SitePolicy& policy) {
  const bool is_usable =
      tmp.kind != FileSystemKind::missing && tmp.writable && tmp.free_inodes >= session_inodes;
  if (tmp.kind == FileSystemKind::disk && is_usable)
    return {"tmp-fs", Level::ok,
            fmt::format("{} is a local disk of {}", path, format_size(tmp.size))};
  const auto fix =
      fmt::format("point {} at a writable local disk, if the node has one",
                  policy.scratch ? "scratch= in plugstack.conf" : "TmpFS in slurm.conf");
  if (!is_usable)
    return {"tmp-fs", Level::failure,
            fmt::format("{} is missing, read-only or out of inodes", path), fix};
  return {"tmp-fs", Level::warning,
          fmt::format("{} is {}, so windows too large for memory have nowhere to go", path,
                      tmp.kind == FileSystemKind::memory ? "in memory" : "on a network"),
          fix};
}

Finding check_tmp_disk(const ThisNode& node, Bytes size) {
  const auto fix = fmt::format("set TmpDisk={} for {} in slurm.conf", size / MiB, node.name);
  if (!node.tmp_disk) {
    return {"tmp-disk", Level::warning,
            "TmpDisk is not set, so a checked job cannot be placed, and finds a small disk only by "
            "landing on it",
            fix};
  }
  const auto text = fmt::format("TmpDisk is {}, and the disk has {}", format_size(*node.tmp_disk),
                                format_size(size));
  if (node.tmp_disk > with_margin(size)) return {"tmp-disk", Level::failure, text, fix};
  if (node.tmp_disk < size / 2)
    return {"tmp-disk", Level::warning, text, fix + ", unless the rest is kept for other uses"};
  return {"tmp-disk", Level::ok, text};
}

Finding check_remove_ipc() {
  if (!logind_removes_ipc()) return {"remove-ipc", Level::ok, "off"};
  return {"remove-ipc", Level::warning,
          "systemd deletes a user's files in /dev/shm when their last login here ends, even under "
          "a running job",
          "set RemoveIPC=no in /etc/systemd/logind.conf and restart systemd-logind"};
}

}  // namespace

void check_node(const ThisNode& node, const SitePolicy& policy, Findings& findings) {
  const auto path = shared_disk_path(policy, node.tmp_fs);
  const auto disk = file_system_at(path);
  findings.insert(findings.end(), {check_slurmd(), check_libraries(), check_shm()});
  // The Prolog may mount each job's scratch directory, so the place that holds those says nothing.
  if (!contains(policy.scratch.value_or(""), "%"))
    findings.push_back(check_disk(path, disk, policy));
  if (disk.kind == FileSystemKind::disk && !policy.scratch)
    findings.push_back(check_tmp_disk(node, disk.size));
  findings.push_back(check_remove_ipc());
}

}  // namespace shmcheck
