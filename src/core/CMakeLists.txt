find_package(fmt REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

hashlight_layer(core USES fmt::fmt nlohmann_json::nlohmann_json)
