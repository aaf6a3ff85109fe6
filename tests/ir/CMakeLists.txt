heddle_test(ir SOURCES ir_test.cpp USES heddle_interp)
