haft_add_layer(bake USES core geometry asset O2 garment mesh refit seat simplify texture texture/faces texture/unwrap)
target_link_libraries(haft_bake PRIVATE meshoptimizer::meshoptimizer TBB::tbb)
