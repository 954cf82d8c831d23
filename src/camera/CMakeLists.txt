find_package(Eigen3 REQUIRED NO_MODULE)

hashlight_layer(camera USES hashlight_image PRIVATE Eigen3::Eigen)
