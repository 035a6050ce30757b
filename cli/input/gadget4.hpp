// Gadget-4's parameter file, and the name of its build.
#pragma once

#include <string_view>

#include "model/gadget4.hpp"

namespace shmcheck {

Result<Gadget4> parse_gadget4(std::string_view text, std::string_view file_name);

/// Empty text is the unknown build.
Result<Gadget4::Build> parse_gadget4_build(std::string_view text);

}  // namespace shmcheck
