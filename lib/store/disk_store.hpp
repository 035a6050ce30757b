// The disk store: a job's directory under TmpFS, or under the site's scratch=.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/records.hpp"
#include "model/site_policy.hpp"
#include "model/usage.hpp"
#include "node/tree.hpp"

namespace shmcheck {

/// The directory in which a job's own would be made.
class Disk {
 public:
  /// Missing, as for a job that has no use for one.
  Disk() = default;

  /// A scratch directory may be the user's own, so a link on its path is followed only where root
  /// made it in a directory of root's, and each part must belong to root or to the user.
  Disk(const SitePolicy& policy, const std::string& tmp_fs, const JobId& job);

  const std::string& path() const { return path_; }
  FileSystem read() const;

 private:
  Fd directory_;
  std::string path_;  ///< with no link in it
  bool lets_user_in_ = true;
  std::optional<FileSystem> remote_;
};

/// TmpFS, or the part of scratch= that is the same for all jobs.
std::string shared_disk_path(const std::optional<SitePolicy>& policy, const std::string& tmp_fs);

/// Every directory that may hold disk stores now.
std::vector<std::string> disk_places(const std::optional<SitePolicy>& policy,
                                     const std::string& tmp_fs);

/// Makes the job's directory, and the link to it. Returns the path for the job's variables: the
/// directory itself, where another user has taken the link's name.
std::string provide_disk_store(const JobRecord& record, const std::string& link, gid_t gid);

/// What a job's directory holds, unlinked files among `mapped` included. It may stop short.
Bytes written_on_disk(const JobRecord& record, const std::vector<MappedFile>& mapped,
                      Deadline deadline);

}  // namespace shmcheck
