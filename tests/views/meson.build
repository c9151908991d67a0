test_programs += { 'name': 'views/calls', 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/events-view', 'dependencies': [ui_dep], 'depends': [cli_program] }
test_programs += { 'name': 'views/user-spans', 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/query', 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/totals', 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/progress', 'dependencies': [ui_dep] }

example_plugin = shared_module(
  'file-activity',
  '../../doc/examples/file-activity.c',
  name_prefix: '',
  include_directories: plugin_include,
)
test_programs += { 'name': 'views/plugins-view', 'dependencies': [ui_dep], 'depends': [example_plugin] }
test_programs += { 'name': 'views/tables', 'dependencies': [ui_dep], 'depends': [cli_program, example_plugin] }
foreach topic : ['cpu-usage', 'who', 'why']
  test_programs += { 'name': 'views' / topic, 'sources': files('timeline-ui.c'), 'dependencies': [ui_dep] }
endforeach
test_programs += { 'name': 'views/details', 'sources': files('timeline-ui.c'), 'dependencies': [ui_dep] }
test_programs += {
  'name': 'views/timeline/timeline-input',
  'sources': files('timeline-ui.c'),
  'dependencies': [ui_dep, dependency('libxml-2.0', include_type: 'system')],
}
test_programs += { 'name': 'views/outliers-view', 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/request-runner', 'dependencies': [views_dep] }
test_programs += { 'name': 'views/timeline/honest-pixels', 'dependencies': [views_dep] }
test_programs += { 'name': 'views/timeline/rendering', 'dependencies': [views_dep] }
test_programs += { 'name': 'views/timeline/timeline-views', 'sources': files('timeline-ui.c'), 'dependencies': [ui_dep] }
test_programs += { 'name': 'views/timeline/one-timeline', 'sources': files('timeline-ui.c'), 'dependencies': [ui_dep] }
