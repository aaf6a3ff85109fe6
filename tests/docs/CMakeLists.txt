heddle_test(docs SOURCES docs_test.cpp references_test.cpp)
add_dependencies(docs_test heddle)
