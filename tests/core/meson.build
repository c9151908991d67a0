test_programs += [
  { 'name': 'core/filter', 'dependencies': [core_dep] },
  { 'name': 'core/merge-tree', 'dependencies': [core_dep] },
  { 'name': 'core/table-writer', 'dependencies': [core_dep] },
  { 'name': 'core/text', 'dependencies': [core_dep] },
  { 'name': 'core/time-format', 'dependencies': [core_dep] },
]
test_programs += { 'name': 'core/context', 'dependencies': [core_dep] }
