if asmjit.found()
  vm_sources += files(
    'arguments.cpp',
    'arithmetic.cpp',
    'calls.cpp',
    'code_space.cpp',
    'control.cpp',
    'elements.cpp',
    'emitter.cpp',
    'families.cpp',
    'gates.cpp',
    'profile.cpp',
    'steps.cpp',
    'strings.cpp',
    'tier.cpp',
    'translator.cpp',
    'variables.cpp',
  )
else
  vm_sources += files('interpreter_only.cpp')
endif
