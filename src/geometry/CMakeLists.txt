find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TinyGLTF REQUIRED)

hashlight_layer(geometry
  SOURCES
    formats/glb.cpp formats/mesh_file.cpp formats/obj.cpp formats/ply.cpp formats/png.cpp
    lattice/cpu.cpp lattice/lattice.cpp
    atlas.cpp cleanup.cpp density_field.cpp draw_mesh.cpp fusion.cpp marching_cubes.cpp
    meshing.cpp paint.cpp region.cpp rendered_view.cpp sparse_field.cpp surface.cpp views.cpp
    volume.cpp
  USES hashlight_testbed
  PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF ZLIB::ZLIB)
# Or comparisons of floats could not become vector selects.
target_compile_options(hashlight_geometry PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-fno-trapping-math>")

if(HASHLIGHT_WITH_CUDA)
  hashlight_cuda_sources(hashlight_geometry lattice/cuda.cu)
endif()
