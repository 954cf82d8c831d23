find_package(TinyGLTF REQUIRED)

hashlight_tests(mesh USES hashlight_mesh TinyGLTF::TinyGLTF)
