#include "node/this_node.hpp"

#include <sys/utsname.h>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {

ThisNode describe_this_node(const std::optional<SlurmConf>& conf, const std::string& name) {
  utsname machine{};
  uname(&machine);
  const auto host = key_value(machine.nodename, '.').key;
  const SlurmConf known = conf.value_or(SlurmConf());
  ThisNode node{.name = name.empty() ? known.node_name_of(host) : name};
  node.is_listed = known.node(node.name).has_value();
  node.tmp_fs = real_path(known.tmp_fs(node.name, host));
  node.tmp_disk = unless_zero(known.tmp_disk(node.name));
  node.cluster = lower(known.setting("clustername"));
  return node;
}

}  // namespace shmcheck
