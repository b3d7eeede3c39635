/* C descriptors (F2018 18.5) on x86-64 Linux. The layout and the codes are gfortran's. */
#ifndef ISO_FORTRAN_BINDING_H
#define ISO_FORTRAN_BINDING_H

#include <stddef.h>
#include <stdint.h>

#define CFI_VERSION 1
#define CFI_MAX_RANK 15

typedef ptrdiff_t CFI_index_t;
typedef int8_t CFI_rank_t;
typedef int8_t CFI_attribute_t;
typedef int16_t CFI_type_t;

typedef struct CFI_dim_t {
  CFI_index_t lower_bound;
  CFI_index_t extent; /* -1 in the last dimension of an assumed-size array */
  CFI_index_t sm;     /* the stride, in bytes */
} CFI_dim_t;

#define _CFI_FIELDS          \
  void *base_addr;           \
  size_t elem_len;           \
  int version;               \
  CFI_rank_t rank;           \
  CFI_attribute_t attribute; \
  CFI_type_t type

typedef struct CFI_cdesc_t {
  _CFI_FIELDS;
  CFI_dim_t dim[];
} CFI_cdesc_t;

/* Storage for a descriptor of rank r. */
#define CFI_CDESC_T(r) struct { _CFI_FIELDS; CFI_dim_t dim[(r) > 0 ? (r) : 1]; }

#define CFI_attribute_pointer 0
#define CFI_attribute_allocatable 1
#define CFI_attribute_other 2

/* An intrinsic type's code has its category in the low byte and its kind in the high one. */
#define CFI_type_mask 0xFF
#define CFI_type_kind_shift 8
#define CFI_type_Integer 1
#define CFI_type_Logical 2
#define CFI_type_Real 3
#define CFI_type_Complex 4
#define CFI_type_Character 5
#define CFI_type_struct 6
#define CFI_type_cptr 7
#define CFI_type_cfunptr 8
#define CFI_type_other (-1)

#define _CFI_TYPE(category, kind) (CFI_type_##category + ((kind) << CFI_type_kind_shift))
#define CFI_type_signed_char _CFI_TYPE(Integer, 1)
#define CFI_type_short _CFI_TYPE(Integer, 2)
#define CFI_type_int _CFI_TYPE(Integer, 4)
#define CFI_type_long _CFI_TYPE(Integer, 8)
#define CFI_type_long_long _CFI_TYPE(Integer, 8)
#define CFI_type_size_t _CFI_TYPE(Integer, 8)
#define CFI_type_int8_t _CFI_TYPE(Integer, 1)
#define CFI_type_int16_t _CFI_TYPE(Integer, 2)
#define CFI_type_int32_t _CFI_TYPE(Integer, 4)
#define CFI_type_int64_t _CFI_TYPE(Integer, 8)
#define CFI_type_int128_t _CFI_TYPE(Integer, 16)
#define CFI_type_int_least8_t _CFI_TYPE(Integer, 1)
#define CFI_type_int_least16_t _CFI_TYPE(Integer, 2)
#define CFI_type_int_least32_t _CFI_TYPE(Integer, 4)
#define CFI_type_int_least64_t _CFI_TYPE(Integer, 8)
#define CFI_type_int_least128_t _CFI_TYPE(Integer, 16)
#define CFI_type_int_fast8_t _CFI_TYPE(Integer, 1)
#define CFI_type_int_fast16_t _CFI_TYPE(Integer, 8)
#define CFI_type_int_fast32_t _CFI_TYPE(Integer, 8)
#define CFI_type_int_fast64_t _CFI_TYPE(Integer, 8)
#define CFI_type_int_fast128_t _CFI_TYPE(Integer, 16)
#define CFI_type_intmax_t _CFI_TYPE(Integer, 8)
#define CFI_type_intptr_t _CFI_TYPE(Integer, 8)
#define CFI_type_ptrdiff_t _CFI_TYPE(Integer, 8)
#define CFI_type_float _CFI_TYPE(Real, 4)
#define CFI_type_float_Complex _CFI_TYPE(Complex, 4)
#define CFI_type_double _CFI_TYPE(Real, 8)
#define CFI_type_double_Complex _CFI_TYPE(Complex, 8)
#define CFI_type_long_double _CFI_TYPE(Real, 10)
#define CFI_type_long_double_Complex _CFI_TYPE(Complex, 10)
#define CFI_type_float128 _CFI_TYPE(Real, 16)
#define CFI_type_float128_Complex _CFI_TYPE(Complex, 16)
#define CFI_type_Bool _CFI_TYPE(Logical, 1)
#define CFI_type_char _CFI_TYPE(Character, 1)
#define CFI_type_ucs4_char _CFI_TYPE(Character, 4)

#define CFI_SUCCESS 0
#define CFI_FAILURE 1
#define CFI_ERROR_BASE_ADDR_NULL 2
#define CFI_ERROR_BASE_ADDR_NOT_NULL 3
#define CFI_INVALID_ELEM_LEN 4
#define CFI_INVALID_RANK 5
#define CFI_INVALID_TYPE 6
#define CFI_INVALID_ATTRIBUTE 7
#define CFI_INVALID_EXTENT 8
#define CFI_INVALID_STRIDE 9
#define CFI_INVALID_DESCRIPTOR 10
#define CFI_ERROR_MEM_ALLOCATION 11
#define CFI_ERROR_OUT_OF_BOUNDS 12

#ifdef __cplusplus
extern "C" {
#endif

void *CFI_address(const CFI_cdesc_t *dv, const CFI_index_t subscripts[]);
int CFI_allocate(CFI_cdesc_t *dv, const CFI_index_t lower_bounds[], const CFI_index_t upper_bounds[], size_t elem_len);
int CFI_deallocate(CFI_cdesc_t *dv);
int CFI_establish(CFI_cdesc_t *dv, void *base_addr, CFI_attribute_t attribute, CFI_type_t type, size_t elem_len,
                  CFI_rank_t rank, const CFI_index_t extents[]);
int CFI_is_contiguous(const CFI_cdesc_t *dv);
int CFI_section(CFI_cdesc_t *result, const CFI_cdesc_t *source, const CFI_index_t lower_bounds[],
                const CFI_index_t upper_bounds[], const CFI_index_t strides[]);
int CFI_select_part(CFI_cdesc_t *result, const CFI_cdesc_t *source, size_t displacement, size_t elem_len);
int CFI_setpointer(CFI_cdesc_t *result, CFI_cdesc_t *source, const CFI_index_t lower_bounds[]);

#ifdef __cplusplus
}
#endif

#endif
