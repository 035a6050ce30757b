#include "controller/steady_identity.hpp"

#include <utility>

#include "controller/symbol.hpp"

namespace shmcheck {
namespace {

using Action = void (*)();

Action pending_unlock = nullptr;

}  // namespace

SteadyIdentity::SteadyIdentity() {
  const Action lock = Symbol<void()>("auth_setuid_lock").address;
  pending_unlock = lock != nullptr ? Symbol<void()>("auth_setuid_unlock").address : nullptr;
  if (lock != nullptr && pending_unlock != nullptr) lock();
}

void SteadyIdentity::release() {
  if (const Action unlock = std::exchange(pending_unlock, nullptr)) unlock();
}

}  // namespace shmcheck
