hashlight_layer(backend SOURCES choose.cpp USES hashlight_model)
add_subdirectory(cpu)
