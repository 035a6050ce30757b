// Seeded: tests/run.sh fixes RC_PARAMS.
#pragma once

#include <rapidcheck.h>

#include "model/bytes.hpp"

namespace shmcheck {

template <class T>
T between(T least, T most) {
  return *rc::gen::resize(100, rc::gen::inRange<T>(least, most + 1));
}

inline bool either() { return between(0, 1) == 1; }
inline Bytes any_size() { return between<Bytes>(0, Bytes{1} << between(1U, 42U)); }

}  // namespace shmcheck
