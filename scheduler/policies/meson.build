scheduler_sources += files(
  'by_name.cpp',
  'edf.cpp',
  'eevdf.cpp',
  'fair.cpp',
  'fifo.cpp',
  'lottery.cpp',
  'mlfq.cpp',
  'pct.cpp',
  'priority.cpp',
  'random.cpp',
  'stride.cpp',
)
