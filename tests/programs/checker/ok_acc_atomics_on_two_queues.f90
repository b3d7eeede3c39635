! flags: -fopenacc -fsanitize=offload
! devices: sim
program main
  integer :: bins(8), queue, i
  bins = 0
  !$acc data copy(bins)
  do queue = 1, 2
    !$acc parallel loop async(queue)
    do i = 1, 80
      !$acc atomic
      bins(mod(i, 8) + 1) = bins(mod(i, 8) + 1) + 1
    end do
  end do
  !$acc wait
  !$acc end data
  if (any(bins /= 20)) error stop 1
  print '(a)', 'ok'
end program
