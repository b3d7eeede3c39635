! What a program that something other than ferry has linked finds in place of its GPU code.
block data ferry_no_gpu_image
  implicit none
  integer(8) :: address
  common /ferry_gpu_image/ address
  bind(c) :: /ferry_gpu_image/
  data address /0/
end block data
