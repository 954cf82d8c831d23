hashlight_tests(session USES hashlight_session)
