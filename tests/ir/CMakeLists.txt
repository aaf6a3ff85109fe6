heddle_test(ir SOURCES ir_test.cpp reference_test.cpp USES heddle_interp)
