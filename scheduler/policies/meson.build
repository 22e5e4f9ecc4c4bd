scheduler_sources += files(
  'by_name.cpp',
  'edf.cpp',
  'fair.cpp',
  'fifo.cpp',
  'lottery.cpp',
  'pct.cpp',
  'priority.cpp',
  'random.cpp',
)
