// fmt's one out-of-line function, compiled here so that the plugin loads no libfmt.
#define FMT_HEADER_ONLY
#define FMT_STATIC_THOUSANDS_SEPARATOR ','  // keeps std::locale, and its start-up cost, out
#include <fmt/format.h>

namespace shmcheck {

using Formatter = std::string (*)(fmt::string_view, fmt::format_args);
extern const Formatter emitted_formatter = &fmt::vformat;

}  // namespace shmcheck
