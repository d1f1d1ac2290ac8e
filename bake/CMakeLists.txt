haft_add_layer(bake)
target_link_libraries(haft_bake PUBLIC haft_formats PRIVATE meshoptimizer::meshoptimizer TBB::tbb)
