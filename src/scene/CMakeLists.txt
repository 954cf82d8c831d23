hashlight_layer(scene USES hashlight_camera)
