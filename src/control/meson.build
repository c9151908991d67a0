control_sources = files(
)

control_deps = [core_dep]
control_lib = static_library('tl-control', control_sources, dependencies: control_deps)
control_dep = declare_dependency(link_whole: control_lib, dependencies: control_deps)
