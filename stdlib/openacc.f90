! The openacc module of OpenACC 3.3, with NVIDIA's names for device addresses.
module openacc
  use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr, c_devloc => c_loc, c_null_devptr => c_null_ptr
  implicit none
  include 'include/openacc_lib.h'
end module
