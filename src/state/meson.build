state_sources = files(
)

state_deps = [core_dep]
state_lib = static_library('tl-state', state_sources, dependencies: state_deps)
state_dep = declare_dependency(link_whole: state_lib, dependencies: state_deps)
