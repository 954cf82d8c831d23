hashlight_tests(geometry SOURCES lattice_test.cpp USES hashlight_geometry)
