haft_add_layer(geometry)
target_link_libraries(haft_geometry PRIVATE TBB::tbb)

# The clip check's inner loops are compiled again for wider vectors, and chosen at run time. They
# are always optimised, so that no inline function built for one set is shared with the others.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(haft_geometry PRIVATE HAFT_X86_KERNELS)
  foreach(isa avx2 avx512)
    add_library(haft_kernels_${isa} OBJECT sweep/kernels/table.cpp)
    target_link_libraries(haft_kernels_${isa} PRIVATE haft_options)
    target_compile_definitions(haft_kernels_${isa} PRIVATE HAFT_ISA=${isa})
    target_compile_options(haft_kernels_${isa} PRIVATE -O3 -mavx2 -mfma)
    target_sources(haft_geometry PRIVATE $<TARGET_OBJECTS:haft_kernels_${isa}>)
  endforeach()
  target_compile_options(haft_kernels_avx512 PRIVATE
    -mavx512vl -mavx512dq -mprefer-vector-width=256)
endif()
