find_package(SQLite3 REQUIRED)

hashlight_layer(reconstruct USES hashlight_scene PRIVATE SQLite::SQLite3 ${STB_LIBRARY})
target_include_directories(hashlight_reconstruct SYSTEM PRIVATE ${STB_INCLUDE_DIR})
