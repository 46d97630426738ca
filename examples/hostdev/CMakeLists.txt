cmake_minimum_required(VERSION 3.16)
project(paddle-custom-hostdev CXX)

option(HOSTDEV_FAULTS "Test build: HOSTDEV_FAULT=<name> plants a fault at run time" OFF)
option(HOSTDEV_INCREMENTAL "For a build folder that is kept: a slower first build, and quick later ones" OFF)
set(PADDLE_DIR "" CACHE PATH "The installed paddle package (default: that of Python_EXECUTABLE)")

if(NOT PADDLE_DIR)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
            "import importlib.util as u; print(u.find_spec('paddle').submodule_search_locations[0])"
    OUTPUT_VARIABLE PADDLE_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT EXISTS "${PADDLE_DIR}/base/libpaddle.so")
  message(FATAL_ERROR "No installed Paddle 2.6 or later found. Install paddlepaddle, or set PADDLE_DIR.")
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(src)
include_directories(SYSTEM "${PADDLE_DIR}/include")
add_compile_definitions(PADDLE_WITH_CUSTOM_DEVICE PADDLE_WITH_CUSTOM_KERNEL)
# Paddle's headers use __FILE__, which must not carry this machine's paths into the library.
add_compile_options(-Wall -pipe "-ffile-prefix-map=${PADDLE_DIR}=paddle" "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.")

set(RUNTIME src/runtime/runtime.cc src/runtime/collectives.cc src/runtime/elements.cc)
set(MATH src/math/array.cc src/math/matmul.cc src/math/windows.cc src/math/normalize.cc)
set(KERNELS src/kernels/support.cc src/kernels/memory.cc src/kernels/arithmetic.cc
            src/kernels/network.cc src/kernels/optimizers.cc)
if(HOSTDEV_FAULTS)
  add_compile_definitions(HOSTDEV_FAULTS)
  list(APPEND KERNELS src/kernels/faults.cc)
endif()

# Two translation units: the loops, which repay optimisation, and the glue, which parses Paddle's headers.
add_library(loops OBJECT ${RUNTIME} ${MATH})
target_compile_options(loops PRIVATE -O2 -ftree-vectorize)
add_library(paddle-custom-hostdev SHARED ${KERNELS} $<TARGET_OBJECTS:loops>)
target_compile_options(paddle-custom-hostdev PRIVATE -O0)
if(HOSTDEV_INCREMENTAL)
  # Each file by itself instead, with Paddle's headers parsed only once.
  target_precompile_headers(paddle-custom-hostdev PRIVATE <paddle/phi/backends/custom/custom_context.h>
                            <paddle/phi/core/dense_tensor.h> <paddle/phi/core/kernel_registry.h>)
else()
  set_target_properties(loops paddle-custom-hostdev PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

file(STRINGS "${PADDLE_DIR}/include/paddle/phi/core/dense_tensor.h" ONEDNN_MEMBER REGEX "desc mem_desc_")
if(ONEDNN_MEMBER AND EXISTS "${PADDLE_DIR}/libs/libdnnl.so.3")
  target_include_directories(paddle-custom-hostdev PRIVATE src/paddle2)
  target_compile_options(paddle-custom-hostdev PRIVATE "SHELL:-include dnnl.hpp")
endif()

# Paddle opens plugins lazily, so a symbol left undefined here would kill `import paddle` later.
target_link_options(paddle-custom-hostdev PRIVATE LINKER:--no-undefined LINKER:--no-as-needed -s)
# gold reads the symbols of Paddle's libraries twice as fast as ld does.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -fuse-ld=gold -Wl,--version
                RESULT_VARIABLE LACKS_GOLD OUTPUT_QUIET ERROR_QUIET)
if(NOT LACKS_GOLD)
  target_link_options(paddle-custom-hostdev PRIVATE -fuse-ld=gold)
endif()
target_link_directories(paddle-custom-hostdev PRIVATE "${PADDLE_DIR}/base" "${PADDLE_DIR}/libs")
target_link_libraries(paddle-custom-hostdev PRIVATE paddle rt)
foreach(library phi_core common)
  if(EXISTS "${PADDLE_DIR}/libs/lib${library}.so")
    target_link_libraries(paddle-custom-hostdev PRIVATE ${library})
  endif()
endforeach()
set_target_properties(paddle-custom-hostdev PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../paddle/base;$ORIGIN/../paddle/libs")
install(TARGETS paddle-custom-hostdev DESTINATION paddle_custom_device)
