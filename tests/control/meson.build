daemon_deps = [lttng_support_dep, control_dep, readers_dep]
test_programs += [
  { 'name': 'control/model', 'dependencies': [control_dep] },
  { 'name': 'control/recorder', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/sessions', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/versions', 'dependencies': [control_dep] },
]
