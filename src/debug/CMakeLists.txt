heddle_library(debug
  SOURCES atlas.cpp deadlock.cpp explain.cpp guard.cpp profile.cpp session.cpp timeline.cpp
  USES heddle_sim)
