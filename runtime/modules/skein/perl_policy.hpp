// --policy=My::Class: a scheduling policy that is written in Perl.
#pragma once

#include <string>

namespace skein {

// Loads the class if the program has not defined it, and hands the running scheduler to an object of it.
void install_perl_policy(const std::string& class_name);

}  // namespace skein
