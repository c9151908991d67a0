test_programs += [
  { 'name': 'cli/events', 'dependencies': [core_dep], 'depends': [cli_program] },
  { 'name': 'cli/export', 'dependencies': [core_dep], 'depends': [cli_program] },
  { 'name': 'cli/plugins', 'dependencies': [core_dep], 'depends': [cli_program] },
  { 'name': 'cli/program', 'dependencies': [core_dep], 'depends': [cli_program] },
  { 'name': 'cli/record', 'dependencies': daemon_deps, 'depends': [cli_program, traced_program] },
  { 'name': 'cli/summaries', 'dependencies': [core_dep], 'depends': [cli_program] },
]
test_programs += { 'name': 'cli/stats', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/calls', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/uftrace', 'dependencies': [core_dep], 'depends': [cli_program] }
