#include "model/records.hpp"

namespace shmcheck {

Bytes NodeRecord::site_size_given(Bytes current) const {
  return current == set_size || current == previous_size ? site_size.value_or(current) : current;
}

void NodeRecord::add(const JobRecord& job) {
  claims = claims + job.claims;
  if (job.disk_device && job.claims.disk > 0) disks[*job.disk_device] += job.claims.disk;
}

void NodeRecord::subtract(const JobRecord& job) {
  claims = claims - job.claims;
  if (!job.disk_device) return;
  Bytes& reserved = disks[*job.disk_device];
  reserved = minus(reserved, job.claims.disk);
  if (reserved == 0) disks.erase(*job.disk_device);
}

Claims NodeRecord::claims_on(std::uint64_t device) const {
  Claims met = claims;
  for (const auto& [other, reserved] : disks) {
    if (other != device) met.disk = minus(met.disk, reserved);
  }
  return met;
}

}  // namespace shmcheck
