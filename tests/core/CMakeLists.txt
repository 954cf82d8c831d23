hashlight_tests(core USES hashlight_math)
