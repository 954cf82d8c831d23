hashlight_tests(web USES hashlight_web)
