haft_add_layer(validate)
target_link_libraries(haft_validate PUBLIC haft_formats PRIVATE TBB::tbb)
