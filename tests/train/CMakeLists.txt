hashlight_tests(train USES hashlight_train)
