find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

hashlight_layer(core
  SOURCES file.cpp json.cpp subprocess.cpp
  USES fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
