scheduler_sources += files(
)
