# The headers of CUB and Thrust, which lead to hipCUB and rocThrust.
function(add_cub_headers prefix)
    foreach(name IN LISTS ARGN)
        add_tree_file(cmake/package/cub.h cuda/include/cub/${prefix}${name}.cuh)
    endforeach()
endfunction()

function(add_thrust_headers prefix)
    list(TRANSFORM ARGN PREPEND "${prefix}")
    foreach(name IN LISTS ARGN)
        string(REPLACE system/cuda/ system/hip/ target ${name})
        add_tree_file(cmake/package/thrust.h cuda/include/thrust/${name}.h)
    endforeach()
endfunction()

# rocThrust's headers have the same names. nvcc searches this folder first, so ours come before them wherever they are.
add_tree_link(cuda/include/detail/first/thrust ../../thrust)

add_cub_headers("" config version)
add_cub_headers(util_ allocator arch cpp_dialect debug device macro math namespace ptx type)
add_cub_headers(block/block_ adjacent_difference discontinuity exchange histogram load merge_sort radix_rank radix_sort
                raking_layout reduce run_length_decode scan shuffle store)
add_cub_headers(device/device_ adjacent_difference copy histogram memcpy merge_sort partition radix_sort reduce
                run_length_encode scan segmented_radix_sort segmented_reduce segmented_sort select spmv)
add_cub_headers(grid/grid_ barrier even_share mapping queue)
add_cub_headers(thread/thread_ load operators reduce scan search sort store)
add_cub_headers(warp/warp_ exchange load merge_sort reduce scan store)
add_cub_headers(iterator/ arg_index_input_iterator cache_modified_input_iterator cache_modified_output_iterator
                constant_input_iterator counting_input_iterator discard_output_iterator tex_obj_input_iterator
                tex_ref_input_iterator transform_input_iterator)

add_thrust_headers("" addressof adjacent_difference advance allocate_unique binary_search complex copy count
                   device_allocator device_delete device_free device_make_unique device_malloc device_malloc_allocator
                   device_new device_new_allocator device_ptr device_reference device_vector distance equal event
                   execution_policy extrema fill find for_each functional future gather generate host_vector inner_product
                   limits logical memory merge mismatch optional pair partition per_device_resource random reduce remove
                   replace reverse scan scatter sequence set_operations shuffle sort swap system_error tabulate transform
                   transform_reduce transform_scan tuple uninitialized_copy uninitialized_fill unique universal_allocator
                   universal_ptr universal_vector version zip_function)
add_thrust_headers(async/ copy for_each reduce scan sort transform)
add_thrust_headers(iterator/ constant_iterator counting_iterator discard_iterator iterator_adaptor iterator_categories
                   iterator_facade iterator_traits permutation_iterator retag reverse_iterator tabulate_output_iterator
                   transform_input_output_iterator transform_iterator transform_output_iterator zip_iterator)
add_thrust_headers(mr/ allocator device_memory_resource disjoint_pool disjoint_sync_pool disjoint_tls_pool
                   fancy_pointer_resource host_memory_resource memory_resource new polymorphic_adaptor pool pool_options
                   sync_pool tls_pool universal_memory_resource validator)
add_thrust_headers(random/ discard_block_engine linear_congruential_engine linear_feedback_shift_engine normal_distribution
                   subtract_with_carry_engine uniform_int_distribution uniform_real_distribution xor_combine_engine)
add_thrust_headers(type_traits/ integer_sequence is_contiguous_iterator is_execution_policy
                   is_operator_less_or_greater_function_object is_operator_plus_function_object is_trivially_relocatable
                   logical_metafunctions remove_cvref void_t)
add_thrust_headers(system/ error_code system_error)
add_thrust_headers(system/cuda/ config error execution_policy future memory memory_resource pointer vector)
add_thrust_headers(system/cpp/ execution_policy memory memory_resource pointer vector)
add_thrust_headers(system/omp/ execution_policy memory memory_resource pointer vector)
add_thrust_headers(detail/ caching_allocator config raw_pointer_cast type_traits)
