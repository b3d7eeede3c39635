! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: compile-error
! Each kind of refused operation, directly in a target region.
! The copies among them, and the same operations on the host, are fine.
program error_operations
  implicit none
  real(16), parameter :: third = 1/3.0_16
  real(16) :: q, r, list(4)
  real(10) :: e
  complex(16) :: z
  real(8) :: d
  integer :: k
  logical :: less
  q = 1; r = 2; list = 3; e = 4; z = 5; d = 6; k = 7
  !$omp target map(tofrom: q, r, list, e, z, d, k, less)
  q = r
  q = q + r                              ! error: real\(16\)
  less = q < r                           ! error: real\(16\)
  d = q                                  ! error: real\(16\)
  r = k                                  ! error: real\(16\)
  d = d*third                            ! error: real\(16\)
  d = d*real(third, 8)
  list(2:3) = r
  q = sqrt(r)                            ! error: real\(16\)
  q = maxval(list)                       ! error: real\(16\)
  e = e*e                                ! error: real\(10\)
  z = z*z                                ! error: complex\(16\)
  print *, d, k
  print *, q                             ! error: real\(16\)
  open(21, status='scratch')             ! error: open
  write(21, *) k                         ! error: write
  rewind(21)                             ! error: rewind
  read(21, *) k                          ! error: read
  close(21)                              ! error: close
  call execute_command_line('true')      ! error: execute_command_line
  !$omp end target
  q = sqrt(q + r)*e
  write(*, *) q, z, d, less
end program
