vm_sources += files(
  'hook_source.cpp',
  'loading.cpp',
  'require_hooks.cpp',
  'source_stage.cpp',
)
