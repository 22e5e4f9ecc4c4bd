runtime_sources += files(
  'file_glob.cpp',
  'file_status.cpp',
  'file_system.cpp',
  'file_tests.cpp',
  'wildcards.cpp',
)
