scheduler_sources += files(
  'observers.cpp',
  'recorder.cpp',
  'statistics.cpp',
  'timeline.cpp',
)
