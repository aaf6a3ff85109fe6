# Gives heddle::heddle (the C APIs), heddle::cli (the program) and heddle_add_image().
include("${CMAKE_CURRENT_LIST_DIR}/heddle-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HeddleAddImage.cmake")
