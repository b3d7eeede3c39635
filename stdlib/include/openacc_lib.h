! The Fortran interface of OpenACC 3.3, which libferry implements.
! This file is valid in both fixed and free source form.

      integer, parameter :: openacc_version = 202211
      integer, parameter :: acc_device_kind = 4
      integer, parameter :: acc_device_property_kind = 4
      integer, parameter :: acc_device_property = 4
      integer, parameter :: acc_handle_kind = 4

      integer(acc_device_kind), parameter :: acc_device_current = -1
      integer(acc_device_kind), parameter :: acc_device_none = 0
      integer(acc_device_kind), parameter :: acc_device_default = 1
      integer(acc_device_kind), parameter :: acc_device_host = 2
      integer(acc_device_kind), parameter :: acc_device_not_host = 4
      integer(acc_device_kind), parameter :: acc_device_nvidia = 5
      integer(acc_device_kind), parameter :: acc_device_radeon = 8
      integer(acc_device_kind), parameter :: acc_device_sim = 16

      integer(acc_handle_kind), parameter :: acc_async_noval = -1
      integer(acc_handle_kind), parameter :: acc_async_sync = -2
      integer(acc_handle_kind), parameter :: acc_async_default = -3

      integer(4), parameter :: acc_property_memory = 1
      integer(4), parameter :: acc_property_free_memory = 2
      integer(4), parameter :: acc_property_shared_memory_support = 3
      integer(4), parameter :: acc_property_name = 65537
      integer(4), parameter :: acc_property_vendor = 65538
      integer(4), parameter :: acc_property_driver = 65539

! Devices.
      interface
        integer(4) function acc_get_num_devices(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end function
        subroutine acc_set_device_type(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        function acc_get_device_type()
          import
          integer(acc_device_kind) :: acc_get_device_type
        end function
        subroutine acc_set_device_num(dev_num, dev_type)
          import
          integer(4), intent(in) :: dev_num
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        integer(4) function acc_get_device_num(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end function
        function acc_get_property(dev_num, dev_type, property)
          use, intrinsic :: iso_c_binding
          import
          integer(4), intent(in) :: dev_num
          integer(acc_device_kind), intent(in) :: dev_type
          integer(acc_device_property_kind), intent(in) :: property
          integer(c_size_t) :: acc_get_property
        end function
        subroutine acc_get_property_string(dev_num, dev_type, property, &
     &      string)
          import
          integer(4), intent(in) :: dev_num
          integer(acc_device_kind), intent(in) :: dev_type
          integer(acc_device_property_kind), intent(in) :: property
          character(*), intent(out) :: string
        end subroutine
        subroutine acc_init(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        subroutine acc_init_device(dev_num, dev_type)
          import
          integer(4), intent(in) :: dev_num
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        subroutine acc_shutdown(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        subroutine acc_shutdown_device(dev_num, dev_type)
          import
          integer(4), intent(in) :: dev_num
          integer(acc_device_kind), intent(in) :: dev_type
        end subroutine
        logical(4) function acc_on_device(dev_type)
          import
          integer(acc_device_kind), intent(in) :: dev_type
        end function
      end interface

! Queues.
      interface
        logical(4) function acc_async_test(wait_arg)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg
        end function
        logical(4) function acc_async_test_device(wait_arg, dev_num)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg
          integer(4), intent(in) :: dev_num
        end function
        logical(4) function acc_async_test_all()
        end function
        logical(4) function acc_async_test_all_device(dev_num)
          integer(4), intent(in) :: dev_num
        end function
        subroutine acc_wait(wait_arg)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg
        end subroutine
        subroutine acc_wait_device(wait_arg, dev_num)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg
          integer(4), intent(in) :: dev_num
        end subroutine
        subroutine acc_wait_async(wait_arg, async_arg)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg, async_arg
        end subroutine
        subroutine acc_wait_device_async(wait_arg, async_arg, dev_num)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg, async_arg
          integer(4), intent(in) :: dev_num
        end subroutine
        subroutine acc_wait_all()
        end subroutine
        subroutine acc_wait_all_device(dev_num)
          integer(4), intent(in) :: dev_num
        end subroutine
        subroutine acc_wait_all_async(async_arg)
          import
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine acc_wait_all_device_async(async_arg, dev_num)
          import
          integer(acc_handle_kind), intent(in) :: async_arg
          integer(4), intent(in) :: dev_num
        end subroutine
        integer(4) function acc_wait_any(count, wait_arg)
          import
          integer(4), intent(in) :: count
          integer(acc_handle_kind), intent(in) :: wait_arg(*)
        end function
        integer(4) function acc_wait_any_device(count, wait_arg,        &
     &      dev_num)
          import
          integer(4), intent(in) :: count
          integer(acc_handle_kind), intent(in) :: wait_arg(*)
          integer(4), intent(in) :: dev_num
        end function
        subroutine acc_async_wait(wait_arg)
          import
          integer(acc_handle_kind), intent(in) :: wait_arg
        end subroutine
        subroutine acc_async_wait_all()
        end subroutine
        function acc_get_default_async()
          import
          integer(acc_handle_kind) :: acc_get_default_async
        end function
        function acc_get_cuda_stream(async_arg)
          use, intrinsic :: iso_c_binding
          import
          integer(acc_handle_kind), intent(in) :: async_arg
          integer(c_intptr_t) :: acc_get_cuda_stream
        end function
        subroutine acc_set_default_async(async_arg)
          import
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
      end interface

! Device memory.
      interface
        function acc_malloc(bytes)
          use, intrinsic :: iso_c_binding
          integer(c_size_t), value :: bytes
          type(c_ptr) :: acc_malloc
        end function
        subroutine acc_free(data_dev)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev
        end subroutine
        subroutine acc_map_data(data_arg, data_dev, bytes)
          use, intrinsic :: iso_c_binding
          type(*), dimension(..) :: data_arg
          type(c_ptr), value :: data_dev
          integer(c_size_t), value :: bytes
        end subroutine
        subroutine acc_unmap_data(data_arg)
          type(*), dimension(..) :: data_arg
        end subroutine
        function acc_deviceptr(data_arg)
          use, intrinsic :: iso_c_binding
          type(*), dimension(..) :: data_arg
          type(c_ptr) :: acc_deviceptr
        end function
        function acc_hostptr(data_dev)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev
          type(c_ptr) :: acc_hostptr
        end function
        subroutine acc_memcpy_to_device(data_dev_dest, data_host_src,   &
     &      bytes)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev_dest
          type(*), dimension(..), contiguous :: data_host_src
          integer(c_size_t), value :: bytes
        end subroutine
        subroutine acc_memcpy_to_device_async(data_dev_dest,            &
     &      data_host_src, bytes, async_arg)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: data_dev_dest
          type(*), dimension(..), contiguous :: data_host_src
          integer(c_size_t), value :: bytes
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine acc_memcpy_from_device(data_host_dest, data_dev_src, &
     &      bytes)
          use, intrinsic :: iso_c_binding
          type(*), dimension(..), contiguous :: data_host_dest
          type(c_ptr), value :: data_dev_src
          integer(c_size_t), value :: bytes
        end subroutine
        subroutine acc_memcpy_from_device_async(data_host_dest,         &
     &      data_dev_src, bytes, async_arg)
          use, intrinsic :: iso_c_binding
          import
          type(*), dimension(..), contiguous :: data_host_dest
          type(c_ptr), value :: data_dev_src
          integer(c_size_t), value :: bytes
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine acc_memcpy_device(data_dev_dest, data_dev_src, bytes)
          use, intrinsic :: iso_c_binding
          type(c_ptr), value :: data_dev_dest, data_dev_src
          integer(c_size_t), value :: bytes
        end subroutine
        subroutine acc_memcpy_device_async(data_dev_dest, data_dev_src, &
     &      bytes, async_arg)
          use, intrinsic :: iso_c_binding
          import
          type(c_ptr), value :: data_dev_dest, data_dev_src
          integer(c_size_t), value :: bytes
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src, bytes,   &
     &      dev_num_dest, dev_num_src)
          use, intrinsic :: iso_c_binding
          type(*), dimension(..) :: data_arg_dest, data_arg_src
          integer(c_size_t), value :: bytes
          integer(4), intent(in) :: dev_num_dest, dev_num_src
        end subroutine
        subroutine acc_memcpy_d2d_async(data_arg_dest, data_arg_src,    &
     &      bytes, dev_num_dest, dev_num_src, async_arg_src)
          use, intrinsic :: iso_c_binding
          import
          type(*), dimension(..) :: data_arg_dest, data_arg_src
          integer(c_size_t), value :: bytes
          integer(4), intent(in) :: dev_num_dest, dev_num_src
          integer(acc_handle_kind), intent(in) :: async_arg_src
        end subroutine
      end interface

! The forms of a data routine. The digit is the kind of its length in
! bytes, or 0 for a whole variable; an 'a' adds a queue.
      abstract interface
        subroutine ferry_acc_form_0(data_arg)
          type(*), dimension(..) :: data_arg
        end subroutine
        subroutine ferry_acc_form_4(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in) :: bytes
        end subroutine
        subroutine ferry_acc_form_8(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
        end subroutine
        subroutine ferry_acc_form_0a(data_arg, async_arg)
          import
          type(*), dimension(..) :: data_arg
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine ferry_acc_form_4a(data_arg, bytes, async_arg)
          import
          type(*), dimension(..) :: data_arg
          integer(4), intent(in) :: bytes
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
        subroutine ferry_acc_form_8a(data_arg, bytes, async_arg)
          import
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
          integer(acc_handle_kind), intent(in) :: async_arg
        end subroutine
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_copyin_0
      procedure(ferry_acc_form_4) :: ferry_acc_copyin_4
      procedure(ferry_acc_form_8) :: ferry_acc_copyin_8
      procedure(ferry_acc_form_0a) :: ferry_acc_copyin_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_copyin_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_copyin_8a
      interface acc_copyin
        procedure ferry_acc_copyin_0, ferry_acc_copyin_4
        procedure ferry_acc_copyin_8
      end interface
      interface acc_pcopyin
        procedure ferry_acc_copyin_0, ferry_acc_copyin_4
        procedure ferry_acc_copyin_8
      end interface
      interface acc_present_or_copyin
        procedure ferry_acc_copyin_0, ferry_acc_copyin_4
        procedure ferry_acc_copyin_8
      end interface
      interface acc_copyin_async
        procedure ferry_acc_copyin_0a, ferry_acc_copyin_4a
        procedure ferry_acc_copyin_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_create_0
      procedure(ferry_acc_form_4) :: ferry_acc_create_4
      procedure(ferry_acc_form_8) :: ferry_acc_create_8
      procedure(ferry_acc_form_0a) :: ferry_acc_create_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_create_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_create_8a
      interface acc_create
        procedure ferry_acc_create_0, ferry_acc_create_4
        procedure ferry_acc_create_8
      end interface
      interface acc_pcreate
        procedure ferry_acc_create_0, ferry_acc_create_4
        procedure ferry_acc_create_8
      end interface
      interface acc_present_or_create
        procedure ferry_acc_create_0, ferry_acc_create_4
        procedure ferry_acc_create_8
      end interface
      interface acc_create_async
        procedure ferry_acc_create_0a, ferry_acc_create_4a
        procedure ferry_acc_create_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_copyout_0
      procedure(ferry_acc_form_4) :: ferry_acc_copyout_4
      procedure(ferry_acc_form_8) :: ferry_acc_copyout_8
      procedure(ferry_acc_form_0a) :: ferry_acc_copyout_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_copyout_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_copyout_8a
      interface acc_copyout
        procedure ferry_acc_copyout_0, ferry_acc_copyout_4
        procedure ferry_acc_copyout_8
      end interface
      interface acc_copyout_async
        procedure ferry_acc_copyout_0a, ferry_acc_copyout_4a
        procedure ferry_acc_copyout_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_copyout_finalize_0
      procedure(ferry_acc_form_4) :: ferry_acc_copyout_finalize_4
      procedure(ferry_acc_form_8) :: ferry_acc_copyout_finalize_8
      procedure(ferry_acc_form_0a) :: ferry_acc_copyout_finalize_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_copyout_finalize_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_copyout_finalize_8a
      interface acc_copyout_finalize
        procedure ferry_acc_copyout_finalize_0
        procedure ferry_acc_copyout_finalize_4
        procedure ferry_acc_copyout_finalize_8
      end interface
      interface acc_copyout_finalize_async
        procedure ferry_acc_copyout_finalize_0a
        procedure ferry_acc_copyout_finalize_4a
        procedure ferry_acc_copyout_finalize_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_delete_0
      procedure(ferry_acc_form_4) :: ferry_acc_delete_4
      procedure(ferry_acc_form_8) :: ferry_acc_delete_8
      procedure(ferry_acc_form_0a) :: ferry_acc_delete_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_delete_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_delete_8a
      interface acc_delete
        procedure ferry_acc_delete_0, ferry_acc_delete_4
        procedure ferry_acc_delete_8
      end interface
      interface acc_delete_async
        procedure ferry_acc_delete_0a, ferry_acc_delete_4a
        procedure ferry_acc_delete_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_delete_finalize_0
      procedure(ferry_acc_form_4) :: ferry_acc_delete_finalize_4
      procedure(ferry_acc_form_8) :: ferry_acc_delete_finalize_8
      procedure(ferry_acc_form_0a) :: ferry_acc_delete_finalize_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_delete_finalize_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_delete_finalize_8a
      interface acc_delete_finalize
        procedure ferry_acc_delete_finalize_0
        procedure ferry_acc_delete_finalize_4
        procedure ferry_acc_delete_finalize_8
      end interface
      interface acc_delete_finalize_async
        procedure ferry_acc_delete_finalize_0a
        procedure ferry_acc_delete_finalize_4a
        procedure ferry_acc_delete_finalize_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_update_device_0
      procedure(ferry_acc_form_4) :: ferry_acc_update_device_4
      procedure(ferry_acc_form_8) :: ferry_acc_update_device_8
      procedure(ferry_acc_form_0a) :: ferry_acc_update_device_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_update_device_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_update_device_8a
      interface acc_update_device
        procedure ferry_acc_update_device_0, ferry_acc_update_device_4
        procedure ferry_acc_update_device_8
      end interface
      interface acc_update_device_async
        procedure ferry_acc_update_device_0a, ferry_acc_update_device_4a
        procedure ferry_acc_update_device_8a
      end interface

      procedure(ferry_acc_form_0) :: ferry_acc_update_self_0
      procedure(ferry_acc_form_4) :: ferry_acc_update_self_4
      procedure(ferry_acc_form_8) :: ferry_acc_update_self_8
      procedure(ferry_acc_form_0a) :: ferry_acc_update_self_0a
      procedure(ferry_acc_form_4a) :: ferry_acc_update_self_4a
      procedure(ferry_acc_form_8a) :: ferry_acc_update_self_8a
      interface acc_update_self
        procedure ferry_acc_update_self_0, ferry_acc_update_self_4
        procedure ferry_acc_update_self_8
      end interface
      interface acc_update_self_async
        procedure ferry_acc_update_self_0a, ferry_acc_update_self_4a
        procedure ferry_acc_update_self_8a
      end interface

      interface acc_is_present
        logical(4) function ferry_acc_is_present_0(data_arg)
          type(*), dimension(..) :: data_arg
        end function
        logical(4) function ferry_acc_is_present_4(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(4), intent(in) :: bytes
        end function
        logical(4) function ferry_acc_is_present_8(data_arg, bytes)
          type(*), dimension(..) :: data_arg
          integer(8), intent(in) :: bytes
        end function
      end interface

! For these the compiler passes the address and the size of the actual
! argument's own descriptor in place of ptr_addr.
      interface acc_attach
        subroutine ferry_acc_attach(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
      end interface

      interface acc_attach_async
        subroutine ferry_acc_attach_async(ptr_addr, async_arg) bind(c)
          import
          type(*), dimension(..) :: ptr_addr
          integer(acc_handle_kind), value :: async_arg
        end subroutine
      end interface

      interface acc_detach
        subroutine ferry_acc_detach(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
      end interface

      interface acc_detach_async
        subroutine ferry_acc_detach_async(ptr_addr, async_arg) bind(c)
          import
          type(*), dimension(..) :: ptr_addr
          integer(acc_handle_kind), value :: async_arg
        end subroutine
      end interface

      interface acc_detach_finalize
        subroutine ferry_acc_detach_finalize(ptr_addr) bind(c)
          type(*), dimension(..) :: ptr_addr
        end subroutine
      end interface

      interface acc_detach_finalize_async
        subroutine ferry_acc_detach_finalize_async(ptr_addr,            &
     &      async_arg) bind(c)
          import
          type(*), dimension(..) :: ptr_addr
          integer(acc_handle_kind), value :: async_arg
        end subroutine
      end interface
