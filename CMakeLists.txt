cmake_minimum_required(VERSION 3.24)
file(STRINGS pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(firedamp VERSION ${version} LANGUAGES CXX)

option(FIREDAMP_TESTS "Build the C++ tests" OFF)
option(FIREDAMP_IN_PLACE "Put the extension module in python/firedamp, for development" OFF)
set(FIREDAMP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(FIREDAMP_LAYERS ".*" CACHE STRING "A pattern of the layers to build and test")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
if(FIREDAMP_SANITIZE)
  add_compile_options(-fsanitize=${FIREDAMP_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${FIREDAMP_SANITIZE})
endif()

include(cmake/Dependencies.cmake)

add_library(firedamp_options INTERFACE)
target_include_directories(firedamp_options INTERFACE src)
target_include_directories(firedamp_options SYSTEM
                           INTERFACE "${ADBC_INCLUDE_DIR}" "${XXHASH_INCLUDE_DIR}")
# Fused multiply-add would make results depend on the processor.
target_compile_options(firedamp_options INTERFACE
                       -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)  # GCC 12 misreads std::string.
target_compile_definitions(firedamp_options INTERFACE FIREDAMP_VERSION="${PROJECT_VERSION}")
target_link_libraries(firedamp_options INTERFACE CLI11::CLI11 nlohmann_json::nlohmann_json
                      fmt::fmt SQLite::SQLite3 Threads::Threads ${CMAKE_DL_LIBS})

# Compiles a folder as one unit, so the JSON templates are instantiated once for each folder.
function(add_folder name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${name} PUBLIC firedamp_options)
endfunction()

add_library(firedamp_engine INTERFACE)
target_link_libraries(firedamp_engine INTERFACE firedamp_options)
file(GLOB layers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*)
list(REMOVE_ITEM layers bindings)
list(FILTER layers INCLUDE REGEX "^(${FIREDAMP_LAYERS})$")
foreach(layer IN LISTS layers)
  add_folder(layer_${layer} src/${layer})
  target_sources(firedamp_engine INTERFACE $<TARGET_OBJECTS:layer_${layer}>)
  # A layer that generates code at build time says how in its own layer.cmake.
  include(src/${layer}/layer.cmake OPTIONAL)
  if(layer MATCHES "^(core|profile|drift)$" AND NOT FIREDAMP_SANITIZE)
    target_compile_options(layer_${layer} PRIVATE -O2)  # These run once for each row or day.
  endif()
endforeach()

file(GLOB bindings CONFIGURE_DEPENDS src/bindings/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${bindings})
target_link_libraries(_core PRIVATE firedamp_engine)
install(TARGETS _core LIBRARY DESTINATION firedamp COMPONENT python)
if(FIREDAMP_IN_PLACE)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_SOURCE_DIR}/python/firedamp")
endif()

if(FIREDAMP_TESTS)
  find_package(GTest REQUIRED)
  add_executable(unit_tests)
  target_link_libraries(unit_tests PRIVATE firedamp_engine GTest::gmock GTest::gtest_main)
  file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/tests/unit" tests/unit/*)
  list(FILTER suites INCLUDE REGEX "^(${FIREDAMP_LAYERS})$")
  foreach(suite IN LISTS suites)
    add_folder(tests_${suite} tests/unit/${suite})
    target_compile_options(tests_${suite} PRIVATE -O0)
    target_compile_definitions(tests_${suite} PRIVATE FIREDAMP_PYTHON="${Python_EXECUTABLE}"
      FIREDAMP_HOST_SCRIPT="${PROJECT_SOURCE_DIR}/tests/unit/sql/python_host.py")
    target_link_libraries(tests_${suite} PUBLIC GTest::gmock)
    target_link_libraries(unit_tests PRIVATE tests_${suite})
  endforeach()
  enable_testing()
  add_test(NAME unit_tests COMMAND unit_tests --gtest_brief=1 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endif()

if(FIREDAMP_SANITIZE MATCHES "fuzzer")
  include(cmake/Fuzzers.cmake)
endif()
