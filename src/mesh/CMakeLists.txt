find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(ZLIB REQUIRED)

hashlight_layer(mesh
  USES hashlight_camera
  PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF ZLIB::ZLIB)
hashlight_vectorize(hashlight_mesh)
