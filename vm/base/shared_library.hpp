// A system library that is opened on first use, so that a script that needs none of it does not pay for loading it.
//
//   struct Zlib : Object {
//     SharedLibrary library{"libz.so.1"};
//     SKEIN_IMPORT(library, crc32);
//   };
//   machine().state<Zlib>().crc32(...);
#pragma once

#include <initializer_list>

namespace skein {

class SharedLibrary {
 public:
  // Opens the first of these files that exists, or fails with a Perl error. It stays loaded as long as the process.
  SharedLibrary(std::initializer_list<const char*> file_names);

  // Opens each library that Skein may come to need, before they go out of reach. A new one must be added to its list.
  static void open_all();

  // Fails with a Perl error if the library has no such symbol.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  void* handle_ = nullptr;
};

}  // namespace skein

// Declares a member that points to the library's function, with the name and type that its header gives it. The name
// is expanded first, since ICU's headers add a version to each.
#define SKEIN_IMPORT(library, name) decltype(&::name) name = (library).function<decltype(::name)>(SKEIN_QUOTE(name))
#define SKEIN_QUOTE(text) #text
