haft_add_layer(geometry USES core HEADERS libqhull_r/ stb/stb_truetype.h
  O2 animation hull image math mesh surface O3 cover query render)
target_link_libraries(haft_geometry PRIVATE TBB::tbb "${QHULL_LIBRARY}")
haft_embed(haft_geometry haft_font "${HAFT_FONT}")
