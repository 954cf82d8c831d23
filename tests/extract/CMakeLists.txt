hashlight_tests(extract USES hashlight_extract)
