find_package(SQLite3 REQUIRED)

hashlight_tests(reconstruct USES hashlight_session hashlight_test_images SQLite::SQLite3)
