! flags: -fopenmp
! devices: sim
! expect: pass
! Data moves only as the map types, the counts and the defaults say.
module resident
  implicit none
  integer :: scale = 2, linked = 1
  !$omp declare target(scale)
  !$omp declare target link(linked)
contains
  integer function scaled(k)
    !$omp declare target
    integer, intent(in) :: k
    scaled = scale*k
  end function
end module
program main
  use omp_lib
  use resident
  implicit none
  integer :: a(4), b(4), s, t
  a = 1; b = 0; s = 1; t = 1; scale = 3
  !$omp target data map(to: a) map(from: b(1:3))
  a = 2
  !$omp target
  b(1) = scaled(a(1))
  s = 5
  linked = linked + 1
  !$omp end target
  !$omp target update to(a(2:2), scale)
  !$omp target defaultmap(tofrom: scalar) device(omp_get_default_device())
  b(2) = scaled(a(2))
  t = 5
  !$omp end target
  !$omp target map(always, to: a) if(target: s == 1)
  b(3) = a(3)
  !$omp end target
  !$omp target if(s /= 1)
  b(4) = 9
  !$omp end target
  if (any(b /= [0, 0, 0, 9])) error stop 1
  !$omp end target data
  if (any(b /= [2, 6, 2, 9]) .or. s /= 1 .or. t /= 5 .or. linked /= 2) error stop 2

  !$omp target enter data map(to: a)
  !$omp target enter data map(alloc: a)
  !$omp target firstprivate(b) private(t) map(present, alloc: a)
  b = 7
  t = 7
  a = b
  !$omp end target
  !$omp target exit data map(from: a)
  if (any(a /= 2) .or. b(1) /= 2 .or. t /= 5) error stop 3
  !$omp target update from(a(1:1))
  !$omp target exit data map(delete: a)
  if (any(a /= [7, 2, 2, 2])) error stop 4
  print '(a)', 'ok'
end program
