runtime_sources += files(
  'library_code.cpp',
  'loops/profile.cpp',
  'loops/trace.cpp',
  'runtime.cpp',
)
