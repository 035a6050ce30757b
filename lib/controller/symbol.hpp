// A symbol that Slurm's programs export but do not declare. Its address is null where it is
// missing.
#pragma once

#include <dlfcn.h>

namespace shmcheck {

template <class T>
struct Symbol {
  explicit Symbol(const char* symbol_name)
      : name(symbol_name), address(reinterpret_cast<T*>(dlsym(RTLD_DEFAULT, symbol_name))) {}
  const char* name;
  T* address;
};

}  // namespace shmcheck
