widgets_sources = files(
  'dock.c',
  'file-dialog.c',
  'layout.c',
  'notice.c',
  'overflow-box.c',
  'split.c',
  'text-column.c',
  'virtual-table.c',
  'widgets.c',
  'wrap-row.c',
)

widgets_lib = static_library('tl-widgets', widgets_sources, resources, include_directories: src_include, dependencies: gtk_dep)
widgets_dep = declare_dependency(link_whole: widgets_lib, include_directories: src_include, dependencies: gtk_dep)
