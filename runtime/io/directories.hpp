// Directory handles. The stream of `opendir` lives in FileHandle::directory.
#pragma once

#include "vm/base/heap.hpp"

namespace skein {

int directory_descriptor(const Object& stream);

}  // namespace skein
