! flags: -fopenmp
program aligned_allocate
  use iso_c_binding
  use omp_lib
  implicit none
  integer :: wrong
  !$omp target map(from: wrong)
  block
    integer, allocatable :: a(:), plain(:)
    integer, pointer :: values(:)
    type(c_ptr) :: p
    integer :: n
    wrong = 0
    do n = 0, 4
      allocate (plain(n))
      !$omp allocators allocate(align(1024): a)
      allocate (a(n + 1), source=7)
      if (mod(loc(a), 1024) /= 0 .or. any(a /= 7)) wrong = wrong + 1
      call move_alloc(a, plain)
      deallocate (plain)
    end do
    p = omp_alloc(8_c_size_t, omp_default_mem_alloc)
    call c_f_pointer(p, values, [2])
    values = [4, 5]
    p = omp_realloc(p, 400_c_size_t, omp_default_mem_alloc, omp_default_mem_alloc)
    call c_f_pointer(p, values, [100])
    values(100) = 1
    if (any(values(:2) /= [4, 5])) wrong = wrong + 1
    call omp_free(p, omp_default_mem_alloc)
  end block
  !$omp end target
  if (wrong /= 0) error stop
  print *, 'ok'
end program
