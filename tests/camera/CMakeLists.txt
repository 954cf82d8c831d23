hashlight_tests(camera USES hashlight_camera)
