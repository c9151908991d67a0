foreach topic : ['endurance', 'frame', 'keeping', 'navigation', 'opening', 'program', 'sharing']
  test_programs += {
    'name': 'app' / topic,
    'dependencies': [ui_dep],
    'depends': [app_program, compiled_schemas],
  }
endforeach

test_programs += [
  { 'name': 'app/control-dialogs', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program], 'sources': files('control-driver.c') },
  { 'name': 'app/control-tree', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program], 'sources': files('control-driver.c') },
  { 'name': 'app/flight-recorder', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program, crashing_program], 'sources': files('control-driver.c') },
  { 'name': 'app/recordings', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program], 'sources': files('control-driver.c') },
  { 'name': 'app/recording', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program], 'sources': files('control-driver.c') },
]
test_programs += {
  'name': 'app/journeys',
  'dependencies': [lttng_support_dep, ui_dep],
  'depends': [compiled_schemas, traced_program],
}
test_programs += {
  'name': 'app/accessibility',
  'sources': x_server_sources,
  'dependencies': [gio_dep, dependency('atspi-2', include_type: 'system')],
  'depends': [app_program, compiled_schemas],
}
test_programs += { 'name': 'app/watching', 'dependencies': [lttng_support_dep, ui_dep], 'depends': [compiled_schemas, traced_program], 'sources': files('control-driver.c') }
executable('screenshots', 'screenshots.c', dependencies: ui_dep)
