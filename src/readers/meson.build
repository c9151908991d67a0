readers_sources = files(
)

readers_deps = [core_dep]
readers_lib = static_library('tl-readers', readers_sources, dependencies: readers_deps)
readers_dep = declare_dependency(link_whole: readers_lib, dependencies: readers_deps)
