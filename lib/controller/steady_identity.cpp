#include "controller/steady_identity.hpp"

#include <dlfcn.h>

#include <utility>

namespace shmcheck {
namespace {

using Action = void (*)();

Action find(const char* name) { return reinterpret_cast<Action>(dlsym(RTLD_DEFAULT, name)); }

Action pending_unlock = nullptr;

}  // namespace

SteadyIdentity::SteadyIdentity() {
  const Action lock = find("auth_setuid_lock");
  pending_unlock = lock != nullptr ? find("auth_setuid_unlock") : nullptr;
  if (lock != nullptr && pending_unlock != nullptr) lock();
}

void SteadyIdentity::release() {
  if (const Action unlock = std::exchange(pending_unlock, nullptr)) unlock();
}

}  // namespace shmcheck
