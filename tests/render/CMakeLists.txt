hashlight_tests(render USES hashlight_session)
