heddle_test(runtime SOURCES runtime_test.cpp USES heddle_runtime heddle_interp)
