scheduler_sources += files(
  'observers.cpp',
  'recorder.cpp',
  'statistics.cpp',
  'thread_dump.cpp',
  'timeline.cpp',
)
