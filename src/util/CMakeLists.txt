file(GLOB sources CONFIGURE_DEPENDS *.c ../system/*.c)
add_library(rh_util STATIC ${sources})
target_link_libraries(rh_util PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
