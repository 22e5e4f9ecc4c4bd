runtime_sources += files(
  'loops/profile.cpp',
  'loops/trace.cpp',
  'runtime.cpp',
)
