# Eigen 5 refuses a request for 3.4, so no version is asked for.
find_package(Eigen3 REQUIRED NO_MODULE)

hashlight_layer(math USES hashlight_core PRIVATE Eigen3::Eigen)
