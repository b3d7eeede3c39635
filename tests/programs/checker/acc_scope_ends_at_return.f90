! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! A local array is freed by the RETURN that skips its exit data.
program main
  call work(.true.)
contains
  subroutine work(early)
    logical :: early
    real :: scratch(10)
    !$acc enter data create(scratch) ! note: was mapped here
    if (early) return ! report: freed-while-mapped
    !$acc exit data delete(scratch)
  end subroutine
end program
