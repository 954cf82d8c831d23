find_package(meshoptimizer REQUIRED)
find_package(TinyGLTF REQUIRED)

hashlight_layer(mesh
  USES hashlight_camera
  PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF)
hashlight_vectorize(hashlight_mesh)
