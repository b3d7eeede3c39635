! flags: -fopenmp -fopenacc
! devices: sim
! env: FERRY_SIM_DEVICES=2
! The device memory routines of both models, on two devices that several threads share.
program memory_routines
  use iso_c_binding
  use omp_lib
  use openacc
  implicit none
  integer(c_size_t), parameter :: bytes = 64, zero = 0
  integer, target :: a(4, 4), b(4, 4), shared(8)
  integer :: i, host
  integer(omp_depend_kind) :: ready(1)
  type(c_ptr) :: first, second

  host = omp_get_initial_device()
  a = reshape([(i, i=1, 16)], [4, 4]); b = 0
  first = omp_target_alloc(bytes, 0)
  second = omp_target_alloc(bytes, 1)
  !$omp parallel num_threads(2)
  !$omp single
  !$omp depobj(ready(1)) depend(in: a)
  !$omp task depend(out: a)
  a = 10*a
  !$omp end task
  if (omp_target_memcpy_async(first, c_loc(a), bytes, zero, zero, 0, host, 1, ready) /= 0) error stop 1
  !$omp end single
  !$omp end parallel
  if (omp_target_memcpy(second, first, bytes, zero, zero, 1, 0) /= 0) error stop 2
  if (omp_target_memcpy_rect(c_loc(b), second, 4_8, 2, [2_8, 2_8], [0_8, 0_8], [1_8, 2_8], [4_8, 4_8], [4_8, 4_8], host, 1) /= 0) &
    error stop 3
  if (any(b(:2, :2) /= a(3:, 2:3)) .or. count(b /= 0) /= 4) error stop 4

  if (omp_target_associate_ptr(c_loc(b), second, bytes, zero, 1) /= 0) error stop 5
  if (.not. c_associated(omp_get_mapped_ptr(c_loc(b), 1), second) .or. omp_target_is_present(c_loc(b), 0) /= 0) error stop 6
  !$omp target update from(b) device(1)
  if (any(b /= a)) error stop 7
  if (omp_target_disassociate_ptr(c_loc(b), 1) /= 0) error stop 8
  if (omp_target_is_accessible(c_loc(b), bytes, 1) /= 0) error stop 9
  call omp_target_free(first, 0)
  call omp_target_free(second, 1)

  first = acc_malloc(bytes)
  call acc_memcpy_to_device(first, a, bytes)
  b = 0
  call acc_map_data(b, first, bytes)
  if (.not. c_associated(acc_deviceptr(b), first) .or. .not. c_associated(acc_hostptr(first), c_loc(b))) error stop 10
  !$omp target update from(b) device(0)
  call acc_unmap_data(b)
  call acc_free(first)
  if (any(b /= a) .or. acc_is_present(b)) error stop 11

  shared = 0
  call acc_copyin(shared)
  !$omp parallel do num_threads(4)
  do i = 1, 800
    !$omp target map(tofrom: shared) device(0)
    !$omp atomic
    shared(mod(i, 8) + 1) = shared(mod(i, 8) + 1) + 1
    !$omp end target
  end do
  if (any(shared /= 0)) error stop 12
  call acc_copyout(shared)
  if (any(shared /= 100)) error stop 13
  print '(a)', 'ok'
end program
