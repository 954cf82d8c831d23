hashlight_layer(train USES hashlight_scene)
