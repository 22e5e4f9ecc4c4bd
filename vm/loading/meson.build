vm_sources += files(
  'hook_source.cpp',
  'loading.cpp',
  'source_stage.cpp',
)
