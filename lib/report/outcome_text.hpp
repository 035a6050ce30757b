// What a job is told at its end.
#pragma once

#include <string>

#include "model/plan.hpp"

namespace shmcheck {

std::string peak_text(Bytes peak);
std::string bus_error_text(Store store, Bytes usable);
std::string memory_kill_text(Bytes shared, Bytes memory);

}  // namespace shmcheck
