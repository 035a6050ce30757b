#include "cli/input/text_file.hpp"

#include <cerrno>
#include <cstring>

#include "model/text.hpp"
#include "node/files.hpp"

namespace shmcheck {

Result<std::string> read_text_file(const std::string& path, Bytes most) {
  auto text = read_file(path == "-" ? "/dev/stdin" : path, most);
  if (!text && errno == EFBIG) {
    return refuse("{} is larger than {}; check that it is the right file", quoted_text(path),
                  format_size(most));
  }
  if (!text) {
    return refuse("cannot read {}: {}; check the path", quoted_text(path), std::strerror(errno));
  }
  if (text->find('\0') != std::string::npos) {
    return refuse("{} is binary or UTF-16; save it as plain UTF-8 text", quoted_text(path));
  }
  return std::move(*text);
}

}  // namespace shmcheck
