find_package(OpenMP REQUIRED COMPONENTS CXX)

hashlight_layer(device USES hashlight_math OpenMP::OpenMP_CXX)
