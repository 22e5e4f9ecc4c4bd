// The descriptors that Skein has opened for its own ends. To a program they are not open, so a daemon that closes every
// number does not take them away. The list is the process's, and any OS thread may use it.
#pragma once

#include <vector>

namespace skein {

// Programs take the numbers up to this for theirs: they dup2 onto 3, or expect it from their first `open`.
constexpr int highest_low_descriptor = 15;

// Takes a new descriptor, or -1. Gives the same file, under a higher number if there is one free.
int make_private(int number);
void close_private(int number);

// For one that something else opens and closes.
void mark_private(int number);
void unmark_private(int number);

bool is_private(int number);
std::vector<int> private_descriptors();  // In ascending order.

}  // namespace skein
