// The end of a program's objects.
#pragma once

namespace skein {

// Calls DESTROY on every object that is left, as perl does when it exits.
void destroy_all_objects();
// Frees a little of the large arrays that have been left for later. False once there is no more.
bool free_some_leftovers();

}  // namespace skein
