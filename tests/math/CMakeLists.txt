hashlight_tests(math USES hashlight_math)
