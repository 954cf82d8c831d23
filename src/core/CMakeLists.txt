find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(ZLIB 1.2.9 REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)

hashlight_layer(core USES fmt::fmt nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB)
target_include_directories(hashlight_core SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
