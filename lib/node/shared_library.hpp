// A library that is loaded only when its answer is needed, which keeps it out of most launches.
#pragma once

#include <dlfcn.h>

#include <array>

#include "node/fault.hpp"

namespace shmcheck {

[[maybe_unused]] constexpr std::array on_demand_libraries{
    SHMCHECK_LIBHWLOC,
#ifdef SHMCHECK_LIBCGROUP
    SHMCHECK_LIBCGROUP,
#endif
};

class SharedLibrary {
 public:
  /// The library stays loaded: both of ours keep global state.
  explicit SharedLibrary(const char* soname) : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw Fault(fmt::format("{}; install {}", dlerror(), soname));
  }

  template <class Symbol>
  Symbol* find(const char* name) const {
    void* symbol = dlsym(handle_, name);
    if (symbol == nullptr)
      throw Fault(fmt::format("{}; rebuild shmcheck on this system", dlerror()));
    return reinterpret_cast<Symbol*>(symbol);
  }

 private:
  void* handle_;
};

/// The function `name` of a loaded library, with the type that its header gives it.
#define SHMCHECK_FUNCTION(library, name) (library).find<decltype(name)>(#name)

}  // namespace shmcheck
