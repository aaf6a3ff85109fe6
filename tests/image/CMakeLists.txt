heddle_test(image SOURCES image_test.cpp USES heddle_image)
