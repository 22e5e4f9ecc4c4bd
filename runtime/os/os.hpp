// The builtins and special variables that touch the operating system, other than those for handles (runtime/io).
//
// Each file of this folder, of runtime/files and of runtime/processes installs one family.
// The process has one environment, one set of signal dispositions and
// one working directory, while it may hold many runtimes; each file says how it shares its part.
#pragma once

namespace skein {

void install_os();

// Its parts.
void install_file_status();
void install_file_tests();
void install_file_system();
void install_directories();
void install_file_glob();
void install_children();
void install_process_control();
void install_raw_system_call();
void install_system_v();
void install_time();
void install_user_database();
void install_network_database();
void install_environment();
void install_signals();
void install_error_variables();
void install_process_variables();
void install_credentials();

}  // namespace skein
