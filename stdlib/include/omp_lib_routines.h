! The routines of OpenMP 5.2. They need omp_lib_kinds.h.
! This file is valid in both fixed and free source form.

! libomp's Fortran entry points.
      interface
        integer(4) function omp_get_num_threads()
        end function
        integer(4) function omp_get_max_threads()
        end function
        integer(4) function omp_get_thread_num()
        end function
        integer(4) function omp_get_num_procs()
        end function
        integer(4) function omp_get_thread_limit()
        end function
        integer(4) function omp_get_supported_active_levels()
        end function
        integer(4) function omp_get_max_active_levels()
        end function
        integer(4) function omp_get_num_places()
        end function
        integer(4) function omp_get_place_num()
        end function
        integer(4) function omp_get_partition_num_places()
        end function
        integer(4) function omp_get_default_device()
        end function
        integer(4) function omp_get_max_teams()
        end function
        integer(4) function omp_get_teams_thread_limit()
        end function
        integer(4) function omp_get_max_task_priority()
        end function
        logical(4) function omp_in_final()
        end function
        logical(4) function omp_in_explicit_task()
        end function
        logical(4) function omp_get_dynamic()
        end function
        logical(4) function omp_get_nested()
        end function
        logical(4) function omp_get_cancellation()
        end function
        real(8) function omp_get_wtime()
        end function
        real(8) function omp_get_wtick()
        end function
        subroutine omp_set_num_threads(num_threads)
          integer(4), intent(in) :: num_threads
        end subroutine
        subroutine omp_set_max_active_levels(max_levels)
          integer(4), intent(in) :: max_levels
        end subroutine
        subroutine omp_set_default_device(device_num)
          integer(4), intent(in) :: device_num
        end subroutine
        subroutine omp_set_num_teams(num_teams)
          integer(4), intent(in) :: num_teams
        end subroutine
        subroutine omp_set_teams_thread_limit(thread_limit)
          integer(4), intent(in) :: thread_limit
        end subroutine
        subroutine omp_set_dynamic(dynamic_threads)
          logical(4), intent(in) :: dynamic_threads
        end subroutine
        subroutine omp_set_nested(nested)
          logical(4), intent(in) :: nested
        end subroutine
        subroutine omp_set_schedule(kind, chunk_size)
          import
          integer(omp_sched_kind), intent(in) :: kind
          integer(4), intent(in) :: chunk_size
        end subroutine
        subroutine omp_get_schedule(kind, chunk_size)
          import
          integer(omp_sched_kind), intent(out) :: kind
          integer(4), intent(out) :: chunk_size
        end subroutine
        function omp_get_proc_bind()
          import
          integer(omp_proc_bind_kind) :: omp_get_proc_bind
        end function
        subroutine omp_get_partition_place_nums(place_nums)
          integer(4), intent(out) :: place_nums(*)
        end subroutine
        subroutine omp_set_affinity_format(format)
          character(*), intent(in) :: format
        end subroutine
        integer(4) function omp_get_affinity_format(buffer)
          character(*), intent(out) :: buffer
        end function
        subroutine omp_display_affinity(format)
          character(*), intent(in) :: format
        end subroutine
        integer(4) function omp_capture_affinity(buffer, format)
          character(*), intent(out) :: buffer
          character(*), intent(in) :: format
        end function
        subroutine omp_display_env(verbose)
          logical(4), value :: verbose
        end subroutine
        subroutine omp_init_lock(svar)
          import
          integer(omp_lock_kind), intent(out) :: svar
        end subroutine
        subroutine omp_destroy_lock(svar)
          import
          integer(omp_lock_kind), intent(inout) :: svar
        end subroutine
        subroutine omp_set_lock(svar)
          import
          integer(omp_lock_kind), intent(inout) :: svar
        end subroutine
        subroutine omp_unset_lock(svar)
          import
          integer(omp_lock_kind), intent(inout) :: svar
        end subroutine
        logical(4) function omp_test_lock(svar)
          import
          integer(omp_lock_kind), intent(inout) :: svar
        end function
        subroutine omp_init_nest_lock(nvar)
          import
          integer(omp_nest_lock_kind), intent(out) :: nvar
        end subroutine
        subroutine omp_destroy_nest_lock(nvar)
          import
          integer(omp_nest_lock_kind), intent(inout) :: nvar
        end subroutine
        subroutine omp_set_nest_lock(nvar)
          import
          integer(omp_nest_lock_kind), intent(inout) :: nvar
        end subroutine
        subroutine omp_unset_nest_lock(nvar)
          import
          integer(omp_nest_lock_kind), intent(inout) :: nvar
        end subroutine
        integer(4) function omp_test_nest_lock(nvar)
          import
          integer(omp_nest_lock_kind), intent(inout) :: nvar
        end function
      end interface

! Ferry's own, since libomp takes teams for parallel regions.
      interface
        integer(4) function omp_get_level()                             &
     &      bind(c, name='ferry_omp_get_level')
        end function
        integer(4) function omp_get_active_level()                      &
     &      bind(c, name='ferry_omp_get_active_level')
        end function
        logical(4) function omp_in_parallel()                           &
     &      bind(c, name='ferry_omp_in_parallel')
        end function
        integer(4) function omp_get_ancestor_thread_num(level)          &
     &      bind(c, name='ferry_omp_get_ancestor_thread_num')
          integer(4), intent(in) :: level
        end function
        integer(4) function omp_get_team_size(level)                    &
     &      bind(c, name='ferry_omp_get_team_size')
          integer(4), intent(in) :: level
        end function
      end interface

! libomp's C entry points, where its Fortran ones are missing or do not
! take their arguments as Fortran passes them.
      interface
        function omp_get_place_num_procs(place_num) bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int), value :: place_num
          integer(c_int) :: omp_get_place_num_procs
        end function
        subroutine omp_get_place_proc_ids(place_num, ids) bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_int), value :: place_num
          integer(c_int), intent(out) :: ids(*)
        end subroutine
        subroutine omp_init_lock_with_hint(svar, hint) bind(c)
          import
          integer(omp_lock_kind), intent(out) :: svar
          integer(omp_sync_hint_kind), value :: hint
        end subroutine
        subroutine omp_init_nest_lock_with_hint(nvar, hint) bind(c)
          import
          integer(omp_nest_lock_kind), intent(out) :: nvar
          integer(omp_sync_hint_kind), value :: hint
        end subroutine
        function omp_pause_resource(kind, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(omp_pause_resource_kind), value :: kind
          integer(c_int), value :: device_num
          integer(c_int) :: omp_pause_resource
        end function
        function omp_pause_resource_all(kind) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(omp_pause_resource_kind), value :: kind
          integer(c_int) :: omp_pause_resource_all
        end function
        subroutine omp_fulfill_event(event) bind(c)
          import
          integer(omp_event_handle_kind), value :: event
        end subroutine
        function omp_control_tool(command, modifier) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(omp_control_tool_kind), value :: command
          integer(c_int), value :: modifier
          integer(c_int) :: omp_control_tool
        end function
        subroutine omp_destroy_allocator(allocator) bind(c)
          import
          integer(omp_allocator_handle_kind), value :: allocator
        end subroutine
        subroutine omp_set_default_allocator(allocator) bind(c)
          import
          integer(omp_allocator_handle_kind), value :: allocator
        end subroutine
        function omp_get_default_allocator() bind(c)
          import
          integer(omp_allocator_handle_kind) omp_get_default_allocator
        end function
        function omp_alloc(size, allocator) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(c_size_t), value :: size
          integer(omp_allocator_handle_kind), value :: allocator
          type(c_ptr) :: omp_alloc
        end function
        function omp_aligned_alloc(alignment, size, allocator) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(c_size_t), value :: alignment, size
          integer(omp_allocator_handle_kind), value :: allocator
          type(c_ptr) :: omp_aligned_alloc
        end function
        function omp_calloc(nmemb, size, allocator) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(c_size_t), value :: nmemb, size
          integer(omp_allocator_handle_kind), value :: allocator
          type(c_ptr) :: omp_calloc
        end function
        function omp_aligned_calloc(alignment, nmemb, size,             &
     &      allocator) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(c_size_t), value :: alignment, nmemb, size
          integer(omp_allocator_handle_kind), value :: allocator
          type(c_ptr) :: omp_aligned_calloc
        end function
        function omp_realloc(ptr, size, allocator, free_allocator)      &
     &      bind(c)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: ptr
          integer(c_size_t), value :: size
          integer(omp_allocator_handle_kind), value :: allocator
          integer(omp_allocator_handle_kind), value :: free_allocator
          type(c_ptr) :: omp_realloc
        end function
        subroutine omp_free(ptr, allocator) bind(c)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: ptr
          integer(omp_allocator_handle_kind), value :: allocator
        end subroutine
      end interface

! libferry's routines for devices and teams. Their own names keep
! libomp's versions from standing in for them.
      interface omp_get_num_devices
        integer(4) function ferry_omp_get_num_devices()
        end function
      end interface

      interface omp_get_initial_device
        integer(4) function ferry_omp_get_initial_device()
        end function
      end interface

      interface omp_get_device_num
        integer(4) function ferry_omp_get_device_num()
        end function
      end interface

      interface omp_get_num_teams
        integer(4) function ferry_omp_get_num_teams()
        end function
      end interface

      interface omp_get_team_num
        integer(4) function ferry_omp_get_team_num()
        end function
      end interface

      interface omp_is_initial_device
        logical(4) function ferry_omp_is_initial_device()
        end function
      end interface

      interface omp_target_alloc
        function ferry_omp_target_alloc(size, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          integer(c_size_t), value :: size
          integer(c_int), value :: device_num
          type(c_ptr) :: ferry_omp_target_alloc
        end function
      end interface

      interface omp_target_free
        subroutine ferry_omp_target_free(device_ptr, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: device_ptr
          integer(c_int), value :: device_num
        end subroutine
      end interface

      interface omp_target_is_present
        function ferry_omp_target_is_present(ptr, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: ptr
          integer(c_int), value :: device_num
          integer(c_int) :: ferry_omp_target_is_present
        end function
      end interface

      interface omp_target_is_accessible
        function ferry_omp_target_is_accessible(ptr, size,              &
     &      device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: ptr
          integer(c_size_t), value :: size
          integer(c_int), value :: device_num
          integer(c_int) :: ferry_omp_target_is_accessible
        end function
      end interface

      interface omp_get_mapped_ptr
        function ferry_omp_get_mapped_ptr(ptr, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: ptr
          integer(c_int), value :: device_num
          type(c_ptr) :: ferry_omp_get_mapped_ptr
        end function
      end interface

      interface omp_target_associate_ptr
        function ferry_omp_target_associate_ptr(host_ptr, device_ptr,   &
     &      size, device_offset, device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: host_ptr, device_ptr
          integer(c_size_t), value :: size, device_offset
          integer(c_int), value :: device_num
          integer(c_int) :: ferry_omp_target_associate_ptr
        end function
      end interface

      interface omp_target_disassociate_ptr
        function ferry_omp_target_disassociate_ptr(ptr, device_num)     &
     &      bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: ptr
          integer(c_int), value :: device_num
          integer(c_int) :: ferry_omp_target_disassociate_ptr
        end function
      end interface

      interface omp_target_memcpy
        function ferry_omp_target_memcpy(dst, src, length, dst_offset,  &
     &      src_offset, dst_device_num, src_device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: dst, src
          integer(c_size_t), value :: length, dst_offset, src_offset
          integer(c_int), value :: dst_device_num, src_device_num
          integer(c_int) :: ferry_omp_target_memcpy
        end function
      end interface

      interface omp_target_memcpy_async
        function ferry_omp_target_memcpy_async(dst, src, length,        &
     &      dst_offset, src_offset, dst_device_num, src_device_num,     &
     &      depobj_count, depobj_list) bind(c)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: dst, src
          integer(c_size_t), value :: length, dst_offset, src_offset
          integer(c_int), value :: dst_device_num, src_device_num
          integer(c_int), value :: depobj_count
          integer(omp_depend_kind), optional :: depobj_list(*)
          integer(c_int) :: ferry_omp_target_memcpy_async
        end function
      end interface

      interface omp_target_memcpy_rect
        function ferry_omp_target_memcpy_rect(dst, src, element_size,   &
     &      num_dims, volume, dst_offsets, src_offsets, dst_dimensions, &
     &      src_dimensions, dst_device_num, src_device_num) bind(c)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: dst, src
          integer(c_size_t), value :: element_size
          integer(c_int), value :: num_dims
          integer(c_size_t), intent(in) :: volume(*), dst_offsets(*)
          integer(c_size_t), intent(in) :: src_offsets(*)
          integer(c_size_t), intent(in) :: dst_dimensions(*)
          integer(c_size_t), intent(in) :: src_dimensions(*)
          integer(c_int), value :: dst_device_num, src_device_num
          integer(c_int) :: ferry_omp_target_memcpy_rect
        end function
      end interface

      interface omp_target_memcpy_rect_async
        function ferry_omp_target_memcpy_rect_async(dst, src,           &
     &      element_size, num_dims, volume, dst_offsets, src_offsets,   &
     &      dst_dimensions, src_dimensions, dst_device_num,             &
     &      src_device_num, depobj_count, depobj_list) bind(c)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: dst, src
          integer(c_size_t), value :: element_size
          integer(c_int), value :: num_dims
          integer(c_size_t), intent(in) :: volume(*), dst_offsets(*)
          integer(c_size_t), intent(in) :: src_offsets(*)
          integer(c_size_t), intent(in) :: dst_dimensions(*)
          integer(c_size_t), intent(in) :: src_dimensions(*)
          integer(c_int), value :: dst_device_num, src_device_num
          integer(c_int), value :: depobj_count
          integer(omp_depend_kind), optional :: depobj_list(*)
          integer(c_int) :: ferry_omp_target_memcpy_rect_async
        end function
      end interface

! The number of the default memory space depends on the version of libomp.
      interface omp_init_allocator
        function ferry_omp_init_allocator(memspace, ntraits,            &
     &      traits) bind(c)
          use, intrinsic :: iso_c_binding
          import
          integer(omp_memspace_handle_kind), value :: memspace
          integer(c_int), value :: ntraits
          type(omp_alloctrait), intent(in) :: traits(*)
          integer(omp_allocator_handle_kind) ferry_omp_init_allocator
        end function
      end interface
