# The build for cmake-js: `npm run build:cmake`. The sources and flags come from scripts/native-targets.js.
cmake_minimum_required(VERSION 3.15)
project(gpu_errors CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

# Sets `variable` to the lines that Node prints with the remaining arguments.
function(from_node variable)
  execute_process(
    COMMAND node ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    OUTPUT_VARIABLE lines
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" lines "${lines}")
  set(${variable} "${lines}" PARENT_SCOPE)
endfunction()

function(add_native_target name target)
  foreach(list sources includes defines flags linkFlags)
    from_node(${list} scripts/native-targets.js ${target} ${list} ${CMAKE_CURRENT_SOURCE_DIR})
  endforeach()
  add_library(${name} SHARED ${sources})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_include_directories(${name} PRIVATE ${includes})
  target_compile_definitions(${name} PRIVATE ${defines})
  target_link_libraries(${name} PRIVATE Threads::Threads)
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE ${flags})
  endif()
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${name} PRIVATE ${linkFlags})
  endif()
endfunction()

add_native_target(gpu_errors addon)
add_native_target(gpu_errors_mock mock)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_native_target(gpu_errors_mock_audit audit)
  target_link_libraries(gpu_errors_mock_audit PRIVATE ${CMAKE_DL_LIBS})
endif()

# cmake-js finds node-addon-api only where it is not hoisted.
from_node(NODE_ADDON_API_DIR -p "require('path').dirname(require.resolve('node-addon-api'))")
set_target_properties(gpu_errors PROPERTIES SUFFIX ".node")
target_sources(gpu_errors PRIVATE ${CMAKE_JS_SRC})
target_include_directories(gpu_errors SYSTEM PRIVATE ${CMAKE_JS_INC} ${NODE_ADDON_API_DIR})
target_link_libraries(gpu_errors PRIVATE ${CMAKE_JS_LIB} ${CMAKE_DL_LIBS})

if(MSVC AND CMAKE_JS_NODELIB_DEF AND CMAKE_JS_NODELIB_TARGET)
  execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET}
                          ${CMAKE_STATIC_LINKER_FLAGS})
endif()
