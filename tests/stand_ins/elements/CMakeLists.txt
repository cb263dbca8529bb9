# NVIDIA's GStreamer elements, as their sources say that they behave. For gst-launch-1.0, put
# lib/stand-ins/gstreamer-1.0 in GST_PLUGIN_PATH and lib/stand-ins/jetpack5 or 7 in LD_LIBRARY_PATH.

# A library of its own, as in DeepStream, so that the tests can read the meta too.
rowflow_add_stand_in(rowflow-deepstream-meta . libdeepstream-meta.so deepstream_meta.cpp)
target_link_libraries(rowflow-deepstream-meta PUBLIC PkgConfig::ROWFLOW_GSTREAMER)

# Both JetPacks have one soname, so it uses whichever the process has loaded.
rowflow_add_stand_in(rowflow-nvidia-elements gstreamer-1.0 libgststandins.so
  converter.cpp detector.cpp element.cpp encoder.cpp frame.cpp muxer.cpp plugin.cpp pools.cpp
  sources.cpp)
target_link_libraries(rowflow-nvidia-elements PRIVATE rowflow-deepstream-meta rowflow-jetpack5)
