// The entry point of the unit tests. The cases register themselves from the other files in this folder.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
