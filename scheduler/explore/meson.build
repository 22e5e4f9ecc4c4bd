scheduler_sources += files(
  'exhaustive_search.cpp',
  'guide.cpp',
  'plan.cpp',
)
