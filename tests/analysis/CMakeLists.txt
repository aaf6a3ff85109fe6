heddle_test(analysis SOURCES analysis_test.cpp USES heddle_analysis)
