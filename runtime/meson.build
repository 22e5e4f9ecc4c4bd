runtime_sources += files(
  'library_code.cpp',
  'permissions.cpp',
  'loops/profile.cpp',
  'loops/trace.cpp',
  'runtime.cpp',
)
