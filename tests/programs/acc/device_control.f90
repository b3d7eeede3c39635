! flags: -fopenacc
! devices: host sim
! expect: pass
! init, set and shutdown reach the runtime, and the arguments of hints are evaluated.
program main
  use openacc
  implicit none
  integer :: calls, x
  calls = 0
  !$acc init
  !$acc set default_async(4)
  !$acc set default_async(5) if(calls > 0)
  if (acc_get_default_async() /= 4) error stop 1
  !$acc serial async(queue()) copyout(x)
  x = 1
  !$acc end serial
  !$acc wait(queue())
  if (calls /= 2 .or. x /= 1) error stop 2
  !$acc set device_type(host) device_num(0)
  if (acc_get_device_type() /= acc_device_host) error stop 3
  !$acc shutdown
  print '(a)', 'ok'
contains
  integer function queue()
    calls = calls + 1
    queue = 1
  end function
end program
