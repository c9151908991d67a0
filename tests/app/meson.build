foreach topic : ['endurance', 'frame', 'keeping', 'navigation', 'opening', 'program', 'sharing']
  test_programs += {
    'name': 'app' / topic,
    'dependencies': [ui_dep],
    'depends': [app_program, compiled_schemas],
  }
endforeach

control_driver_dep = declare_dependency(
  link_with: static_library(
    'tl-test-control-driver',
    'control-driver.c',
    include_directories: '..',
    dependencies: app_headers,
  ),
  dependencies: [lttng_support_dep, ui_dep],
)
foreach topic : ['control-dialogs', 'control-tree', 'flight-recorder', 'journeys', 'recording', 'recordings', 'watching']
  test_programs += {
    'name': 'app' / topic,
    'dependencies': [control_driver_dep],
    'depends': [compiled_schemas, traced_program, crashing_program],
  }
endforeach

test_programs += {
  'name': 'app/accessibility',
  'sources': x_server_sources,
  'dependencies': [gio_dep, dependency('atspi-2', include_type: 'system')],
  'depends': [app_program, compiled_schemas],
}
executable('screenshots', 'screenshots.c', dependencies: ui_dep)
