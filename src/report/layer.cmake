# The HTML report's page and libraries become string constants.
file(GLOB page_files CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/page/*")
set(page_source "${PROJECT_BINARY_DIR}/html_assets.cpp")
add_custom_command(
  OUTPUT "${page_source}"
  COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/scripts/embed_page.py" "${page_source}"
  DEPENDS ${page_files} "${PROJECT_SOURCE_DIR}/scripts/embed_page.py" "${PROJECT_SOURCE_DIR}/pyproject.toml"
  COMMENT "Embedding the report's page")
set_source_files_properties("${page_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(layer_report PRIVATE "${page_source}")
