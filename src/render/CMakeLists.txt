hashlight_layer(render USES hashlight_scene)
