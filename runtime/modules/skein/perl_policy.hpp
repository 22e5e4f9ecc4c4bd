// --policy=My::Class: a scheduling policy that is written in Perl.
#pragma once

#include <string>

namespace skein {

class Thread;
struct Awaited;

// What a thread waits for, or null. A policy hears of a slice a little later, and is then told what it ended with.
const Awaited* awaited_as_told(const Thread& thread);

// Loads the class if the program has not defined it, and hands the running scheduler to an object of it.
void install_perl_policy(const std::string& class_name);

}  // namespace skein
