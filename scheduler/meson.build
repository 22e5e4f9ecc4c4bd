scheduler_sources += files(
  'channel.cpp',
  'fibers.cpp',
  'policies/priority.cpp',
  'reactor.cpp',
  'scheduler.cpp',
  'tenant.cpp',
  'thread.cpp',
  'timers.cpp',
  'waiting.cpp',
)
