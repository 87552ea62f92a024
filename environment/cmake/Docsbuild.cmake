#[[.rst:
Docsbuild
---------

Builds a project's documentation with docsbuild, and writes nothing in the source tree.

.. cmake:command:: docsbuild_add_docs

   .. code-block:: cmake

      docsbuild_add_docs([ALL] [DIRECTORY <folder>] [NAME <name>] [VARIABLES <variable>...] [SETTINGS <key=value>...])

   Adds the targets ``docs``, ``docs-check`` and ``docs-serve``, and the install component ``doc``.
   The site is written to ``docsbuild/html`` in the current binary folder.

   ``ALL``
     Makes ``docs`` and its installation part of the default ones. Without it, install with ``--component doc``.
   ``DIRECTORY``
     The folder with the root page. The default is ``docs``.
   ``NAME``
     The site is installed to ``share/doc/<name>/html``. The default is the project's name.
   ``VARIABLES``
     CMake's variables that the Doxyfile uses. ``PROJECT_VERSION`` is always passed, as the docs' version.
   ``SETTINGS``
     Further settings, each as ``--set`` takes it.
#]]

include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "Docsbuild.cmake needs CMake 3.19 or later")
endif()

function(docsbuild_add_docs)
  cmake_parse_arguments(PARSE_ARGV 0 given "ALL" "DIRECTORY;NAME" "VARIABLES;SETTINGS")
  if(DEFINED given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "docsbuild_add_docs does not know these arguments: ${given_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED given_DIRECTORY)
    set(given_DIRECTORY docs)
  endif()
  if(NOT DEFINED given_NAME)
    set(given_NAME "${PROJECT_NAME}")
  endif()
  find_program(DOCSBUILD_EXECUTABLE docsbuild REQUIRED)

  get_filename_component(docs "${given_DIRECTORY}" ABSOLUTE)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/docsbuild")
  set(arguments "${docs}" --cache-dir "${work}")
  if(NOT "${PROJECT_VERSION}" STREQUAL "")
    list(APPEND arguments --set "version=${PROJECT_VERSION}")
  endif()
  foreach(variable IN LISTS given_VARIABLES)
    if(NOT DEFINED ${variable})
      message(FATAL_ERROR "docsbuild_add_docs is to pass the variable ${variable}, which is not set")
    endif()
    # A Doxyfile separates the items of a list with spaces.
    string(REPLACE ";" " " value "${${variable}}")
    list(APPEND arguments --set "api.variables.${variable}=${value}")
  endforeach()
  foreach(setting IN LISTS given_SETTINGS)
    list(APPEND arguments --set "${setting}")
  endforeach()

  if(given_ALL)
    set(build_by_default ALL)
    set(install_by_default "")
  else()
    set(build_by_default "")
    set(install_by_default EXCLUDE_FROM_ALL)
  endif()
  add_custom_target(docs ${build_by_default}
    COMMAND "${DOCSBUILD_EXECUTABLE}" build ${arguments} --out "${work}/html" VERBATIM)
  add_custom_target(docs-check COMMAND "${DOCSBUILD_EXECUTABLE}" check ${arguments} --full VERBATIM)
  add_custom_target(docs-serve COMMAND "${DOCSBUILD_EXECUTABLE}" serve ${arguments} USES_TERMINAL VERBATIM)

  # In brackets, nothing of an argument is read as CMake's code. The prefix is read only at install time.
  set(command "")
  foreach(argument IN ITEMS "${DOCSBUILD_EXECUTABLE}" install ${arguments} --name "${given_NAME}")
    string(APPEND command " [=====[${argument}]=====]")
  endforeach()
  install(
    CODE "execute_process(COMMAND ${command} --prefix \"\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)"
    COMPONENT doc ${install_by_default})
endfunction()
