find_package(TinyGLTF REQUIRED)

hashlight_tests(mesh USES hashlight_mesh hashlight_test_images TinyGLTF::TinyGLTF)
