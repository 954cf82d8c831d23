find_package(TinyGLTF REQUIRED)

hashlight_tests(geometry
  SOURCES cleanup_test.cpp lattice_test.cpp mesh_file_test.cpp meshing_test.cpp surface_test.cpp
  USES hashlight_geometry TinyGLTF::TinyGLTF)
