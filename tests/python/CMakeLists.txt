# A test for each file, which counts as skipped if all of it is.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py test_*.py)
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
  HASHLIGHT_EXECUTABLE=$<TARGET_FILE:hashlight>)
foreach(file ${files})
  add_test(NAME Python.${file}
    COMMAND ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties(Python.${file} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
