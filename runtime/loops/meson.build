runtime_sources += files(
  'profile.cpp',
  'trace.cpp',
)
