runtime_sources += files(
  'accesses.cpp',
  'profile.cpp',
  'trace.cpp',
)
