scheduler_sources += files(
  'channel.cpp',
)
