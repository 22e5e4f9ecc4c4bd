scheduler_sources += files(
  'alarm.cpp',
  'channel.cpp',
  'fibers.cpp',
  'loads.cpp',
  'policies/priority.cpp',
  'reactor.cpp',
  'scheduler.cpp',
  'tenant.cpp',
  'thread.cpp',
  'thread_group.cpp',
  'timers.cpp',
  'waiting.cpp',
)
