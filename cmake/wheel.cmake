# What pip installs beside the files of python/hashlight.
hashlight_install_with_libraries(hashlight hashlight_python)
install(DIRECTORY data/demo DESTINATION hashlight)
hashlight_install_notices(hashlight/notices)
