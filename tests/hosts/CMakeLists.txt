# One host, by each of the two ways in which CMake finds Skein.
cmake_minimum_required(VERSION 3.20)
project(host CXX)

find_package(Skein 0.1 REQUIRED)
add_executable(by_package hooks_between_calls.cpp)
target_link_libraries(by_package Skein::skein)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SKEIN REQUIRED IMPORTED_TARGET skein)
add_executable(by_pkg_config hooks_between_calls.cpp)
target_link_libraries(by_pkg_config PkgConfig::SKEIN)
