# Text alone, so the host's copy serves a cross build too.
find_file(EW_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "Chart.js 3, for the report's charts")
if(EXISTS "${EW_CHART_JS}")
  set(chart_library ${EW_CHART_JS})
else()
  message(STATUS "The report's charts are off: they need Chart.js 3 (libjs-chart.js)")
endif()

# The files, one after another, become the string ew::report::web::NAME.
function(embed name)
  set(joined "")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    string(APPEND joined "${text}")
  endforeach()
  set(embedded "${embedded}inline constexpr const char* ${name} = R\"web(${joined})web\";\n"
    PARENT_SCOPE)
endfunction()

# The scripts share one scope, and main.js starts the page.
set(scripts data dom marks figures charts findings matrix accuracy throughput ratios overview
  device compare main)
list(TRANSFORM scripts REPLACE ".+" "web/\\0.js")
set(embedded "")
embed(kPage web/page.html)
embed(kStyle web/page.css)
embed(kScripts ${scripts})
embed(kChartLibrary ${chart_library})
file(CONFIGURE OUTPUT web_sources.hpp @ONLY
  CONTENT "#pragma once\nnamespace ew::report::web {\n@embedded@}\n")

target_sources(ew_report PRIVATE
  csv.cpp devices.cpp facts.cpp html.cpp markdown.cpp page_data.cpp speed.cpp verdicts.cpp)
target_include_directories(ew_report SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
