scheduler_sources += files(
  'replay.cpp',
  'schedule.cpp',
)
