// Joins a shared object to the running machine, by filling in its `skein_link`.
#pragma once

#include <string>

namespace skein::xs {

// Gives the name of a function that the object needs and this Skein lacks, or an empty string.
std::string fill_link(void* link);

}  // namespace skein::xs
