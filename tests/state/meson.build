test_programs += { 'name': 'state/history', 'dependencies': [state_dep] }
test_programs += { 'name': 'state/kernel', 'dependencies': [state_dep] }
test_programs += { 'name': 'state/replay', 'dependencies': [state_dep, readers_dep] }
test_programs += { 'name': 'state/cpu-usage', 'dependencies': [models_dep] }
test_programs += { 'name': 'state/latency', 'dependencies': [models_dep] }
test_programs += { 'name': 'state/statistics', 'dependencies': [models_dep] }
test_programs += { 'name': 'state/trace-compass', 'dependencies': [state_dep, readers_dep] }
test_programs += { 'name': 'state/cache', 'dependencies': [state_dep, readers_dep], 'depends': [cli_program] }
