hashlight_tests(asset USES hashlight_asset)
