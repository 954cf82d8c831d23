# What holds for every engine, and for the library as its callers see it.
hashlight_tests(engines USES hashlight_session)
