haft_add_layer(validate USES core geometry asset
  O2 contacts mend hold mend/fingers penetration pictures rank
  O3 penetration/search penetration/sweep penetration/through shows)
target_link_libraries(haft_validate PRIVATE TBB::tbb)

# The clip check's inner loops are compiled once for each width of vector, and chosen at run time.
# They are always optimised, so that no inline function built for one set is shared with the others.
function(haft_add_kernels isa)
  add_library(haft_kernels_${isa} OBJECT penetration/kernels/table.cpp)
  target_link_libraries(haft_kernels_${isa} PRIVATE haft_options)
  target_compile_definitions(haft_kernels_${isa} PRIVATE HAFT_ISA=${isa})
  target_compile_options(haft_kernels_${isa} PRIVATE ${ARGN})
  target_sources(haft_validate PRIVATE $<TARGET_OBJECTS:haft_kernels_${isa}>)
endfunction()

haft_add_kernels(portable -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(haft_validate PRIVATE HAFT_X86_KERNELS)
  haft_add_kernels(avx2 -O3 -mavx2 -mfma)
  haft_add_kernels(avx512 -O3 -mavx2 -mfma -mavx512vl -mavx512dq -mprefer-vector-width=256)
endif()
