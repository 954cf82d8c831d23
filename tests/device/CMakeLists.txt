hashlight_tests(device USES hashlight_device)
