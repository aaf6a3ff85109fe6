find_package(PNG REQUIRED)
include(engine/ChocolateDoom.cmake)
