# Compiles SOURCE with its mistakes switched on. Each "// expect: TEXT" in it must have one error
# of its own, and there may be no other error.
execute_process(COMMAND ${COMPILER} -std=c++23 -fsyntax-only -DMAKE_MISTAKES -I${INCLUDE} ${SOURCE}
                ERROR_VARIABLE output)

# These characters would split or join the items of a list.
string(REGEX REPLACE "[][;]" " " plain "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${plain}")

file(STRINGS ${SOURCE} expectations REGEX "// expect: ")
if(NOT expectations)
  message(FATAL_ERROR "${SOURCE} expects no error")
endif()
list(TRANSFORM expectations REPLACE ".*// expect: " "mulcast: ")

foreach(expected IN LISTS expectations)
  set(found -1)
  set(index 0)
  foreach(error IN LISTS errors)
    string(FIND "${error}" "${expected}" position)
    if(position GREATER_EQUAL 0)
      set(found ${index})
    endif()
    math(EXPR index "${index} + 1")
  endforeach()
  if(found LESS 0)
    message(FATAL_ERROR "No error says \"${expected}\":\n${output}")
  endif()
  list(REMOVE_AT errors ${found})
endforeach()

if(errors)
  message(FATAL_ERROR "Errors beyond those expected: ${errors}\n${output}")
endif()
