#include "node/logind.hpp"

#include <unistd.h>

#include <map>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {
namespace {

/// logind.conf, then its drop-ins by name, where /etc beats /run and /usr/lib.
std::vector<std::string> logind_files(const std::string& root) {
  std::string main_file;
  std::map<std::string, std::string> drop_ins;
  for (const char* place : {"/usr/lib", "/usr/local/lib", "/run", "/etc"}) {
    const auto path = fmt::format("{}{}/systemd/logind.conf", root, place);
    if (access(path.c_str(), F_OK) == 0) main_file = path;
    for (const auto& name : names_in(path + ".d")) {
      if (name.ends_with(".conf")) drop_ins[name] = fmt::format("{}.d/{}", path, name);
    }
  }
  std::vector<std::string> files{main_file};
  for (const auto& [name, path] : drop_ins) files.push_back(path);
  return files;
}

}  // namespace

bool logind_removes_ipc(const std::string& root) {
  // The commented line in logind.conf shows the default that the distribution compiled in.
  std::string by_default = "yes";
  std::optional<std::string> chosen;
  for (const auto& path : logind_files(root)) {
    const auto text = read_file(path).value_or("");
    for (const auto line : lines(text)) {
      const auto [key, value] = key_value(line);
      if (key == "#RemoveIPC") by_default = value.value_or("");
      if (key == "RemoveIPC") chosen = lower(value.value_or(""));
    }
  }
  const bool runs = access((root + "/run/systemd/system").c_str(), F_OK) == 0;
  const auto setting = chosen.value_or(runs ? by_default : "no");
  return setting == "yes" || setting == "true" || setting == "on" || setting == "1";
}

}  // namespace shmcheck
