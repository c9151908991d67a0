foreach topic : ['request-runner', 'timeline/honest-pixels', 'timeline/rendering']
  test_programs += { 'name': 'views' / topic, 'dependencies': [views_dep] }
endforeach

example_plugin = shared_module(
  'file-activity',
  '../../doc/examples/file-activity.c',
  name_prefix: '',
  include_directories: plugin_include,
)
timeline_ui_dep = declare_dependency(
  link_with: static_library(
    'tl-test-timeline-ui',
    'call-story.c',
    'timeline-ui.c',
    include_directories: '..',
    dependencies: app_headers,
  ),
  dependencies: ui_dep,
)
foreach topic : [
  'cpu-usage',
  'details',
  'events-view',
  'flames',
  'functions',
  'outliers-view',
  'plugins-view',
  'progress',
  'query',
  'tables',
  'timeline/one-timeline',
  'timeline/timeline-input',
  'timeline/timeline-views',
  'totals',
  'user-spans',
  'who',
  'why',
]
  test_programs += {
    'name': 'views' / topic,
    'dependencies': [timeline_ui_dep, dependency('libxml-2.0', include_type: 'system')],
    'depends': [cli_program, example_plugin],
  }
endforeach
