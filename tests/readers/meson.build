ctf_cases = files('ctf1-cases.c', 'ctf2-cases.c')
ctf_checks = files('ctf-checks.c')

test_programs += [
  {'name': 'readers/archive', 'dependencies': [readers_dep]},
  {'name': 'readers/babeltrace/babeltrace', 'dependencies': [readers_dep]},
  {'name': 'readers/chrome', 'dependencies': [readers_dep]},
  {'name': 'readers/ctf/ctf-damage', 'dependencies': [readers_dep], 'sources': ctf_checks},
  {'name': 'readers/ctf/ctf-fields', 'dependencies': [readers_dep], 'sources': ctf_checks + ctf_cases},
  {'name': 'readers/ctf/ctf-gaps', 'dependencies': [readers_dep], 'sources': ctf_checks},
  {'name': 'readers/ctf/ctf-metadata', 'dependencies': [readers_dep], 'sources': ctf_checks},
  {'name': 'readers/ctf/ctf-sessions', 'dependencies': [readers_dep], 'sources': ctf_checks},
  {'name': 'readers/ctf/ctf-watch', 'dependencies': [readers_dep]},
  {'name': 'readers/ftrace/ftrace', 'dependencies': [readers_dep]},
  {'name': 'readers/ftrace/ftrace-text', 'dependencies': [readers_dep]},
  {'name': 'readers/babeltrace/live', 'dependencies': [lttng_support_dep, control_dep, readers_dep], 'depends': [cli_program, traced_program]},
  {'name': 'readers/open', 'dependencies': [readers_dep], 'sources': ctf_checks},
  {'name': 'readers/spool', 'dependencies': [readers_dep]},
  {'name': 'readers/babeltrace/wire', 'dependencies': [readers_dep]},
]
test_programs += { 'name': 'readers/rehearsal', 'dependencies': [readers_dep] }
