# System packages first; a pinned download for machines that have none.
include(FetchContent)
find_package(Threads REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

function(python_package_dir package out)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
            "import importlib.util as u; print(u.find_spec('${package}').submodule_search_locations[0])"
    OUTPUT_VARIABLE dir OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "${dir}" PARENT_SCOPE)
endfunction()

python_package_dir(nanobind NANOBIND_PACKAGE_DIR)
find_package(nanobind CONFIG REQUIRED PATHS "${NANOBIND_PACKAGE_DIR}/cmake" NO_DEFAULT_PATH)
python_package_dir(adbc_driver_manager ADBC_INCLUDE_DIR)

FetchContent_Declare(CLI11 GIT_REPOSITORY https://github.com/CLIUtils/CLI11
                     GIT_TAG v2.4.2 GIT_SHALLOW ON FIND_PACKAGE_ARGS 2.1)
FetchContent_Declare(nlohmann_json GIT_REPOSITORY https://github.com/nlohmann/json
                     GIT_TAG v3.11.3 GIT_SHALLOW ON FIND_PACKAGE_ARGS 3.11)
FetchContent_Declare(fmt GIT_REPOSITORY https://github.com/fmtlib/fmt
                     GIT_TAG 10.2.1 GIT_SHALLOW ON FIND_PACKAGE_ARGS 9)
FetchContent_MakeAvailable(CLI11 nlohmann_json fmt)

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  FetchContent_Declare(xxhash GIT_REPOSITORY https://github.com/Cyan4973/xxHash
                       GIT_TAG v0.8.2 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(xxhash)
  set(XXHASH_INCLUDE_DIR "${xxhash_SOURCE_DIR}")
endif()

find_package(SQLite3 3.35)
if(NOT SQLite3_FOUND)
  enable_language(C)
  FetchContent_Declare(sqlite URL https://www.sqlite.org/2024/sqlite-amalgamation-3460100.zip)
  FetchContent_MakeAvailable(sqlite)
  add_library(sqlite STATIC "${sqlite_SOURCE_DIR}/sqlite3.c")
  target_include_directories(sqlite SYSTEM PUBLIC "${sqlite_SOURCE_DIR}")
  add_library(SQLite::SQLite3 ALIAS sqlite)
endif()
