# The folder cuda/ of the tree, which is laid out as a CUDA toolkit. Its headers are copied with HIP's.
add_tree_link(cuda/bin/nvcc ../../bin/hipcc)
add_tree_link(cuda/include/hip ../../include/hip)
add_tree_link(cuda/lib64/libcudart.so ../../lib/libamdhip64.so.7)
