! flags: -fopenmp -fopenacc
! Locks and queues, through the include files and in fixed form.
      program locks
      implicit none
      include 'omp_lib.h'
      integer(omp_lock_kind) plain
      integer(omp_nest_lock_kind) nested
      integer i, a, b
      a = 0
      b = 0
      call omp_init_lock(plain)
      call omp_init_nest_lock(nested)
c$omp parallel do num_threads(3)
      do i = 1, 300
        call omp_set_lock(plain)
        a = a + 1
        call omp_unset_lock(plain)
        call omp_set_nest_lock(nested)
        if (omp_test_nest_lock(nested) .ne. 2) error stop 1
        b = b + omp_get_level()
        call omp_unset_nest_lock(nested)
        call omp_unset_nest_lock(nested)
      end do
      call omp_destroy_lock(plain)
      call omp_destroy_nest_lock(nested)
      if (a .ne. 300 .or. b .ne. 300) error stop 2
      call queues
      print '(a)', 'ok'
      end

      subroutine queues
      implicit none
      include 'openacc_lib.h'
      real x(4)
      x = 1
      call acc_copyin_async(x, 1)
c$acc kernels present(x) async(1)
      x = 2*x
c$acc end kernels
      call acc_copyout_async(x, 1)
      call acc_wait(1)
      if (.not. acc_async_test(1) .or. sum(x) .ne. 8) error stop 3
      end
