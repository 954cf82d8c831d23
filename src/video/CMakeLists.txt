hashlight_layer(video USES hashlight_render)
