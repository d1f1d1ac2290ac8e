haft_add_layer(geometry)
target_link_libraries(haft_geometry PRIVATE TBB::tbb)
