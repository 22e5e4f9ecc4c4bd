vm_sources += files(
  'debugger.cpp',
  'hook_source.cpp',
  'loading.cpp',
  'require_hooks.cpp',
  'source_stage.cpp',
)
