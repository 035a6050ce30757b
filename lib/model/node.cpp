#include "model/node.hpp"

#include <array>

namespace shmcheck {

std::string_view store_name(Store store) {
  constexpr std::array names{"shm", "private", "disk"};
  return names.at(static_cast<std::size_t>(store));
}

std::optional<Store> store_named(std::string_view name) {
  for (const Store store : {Store::shm, Store::private_shm, Store::disk}) {
    if (store_name(store) == name) return store;
  }
  return std::nullopt;
}

std::string_view kind_name(FileSystemKind kind) {
  constexpr std::array names{"missing", "memory", "disk", "network"};
  return names.at(static_cast<std::size_t>(kind));
}

Claims Claims::operator+(const Claims& other) const {
  return {room + other.room, memory + other.memory, shm + other.shm, disk + other.disk};
}

Claims Claims::operator-(const Claims& other) const {
  return {minus(room, other.room), minus(memory, other.memory), minus(shm, other.shm),
          minus(disk, other.disk)};
}

}  // namespace shmcheck
