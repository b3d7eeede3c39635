// Finding libomp, which may come long after the runtime, with a library that the program loads.
#define _GNU_SOURCE
#include "libomp.h"

#include <dlfcn.h>

#define DEFINE(type, name, params)                                       \
  extern type linked_##name params __asm__(#name) __attribute__((weak)); \
  type(*name) params = &linked_##name;
EACH_OF_LIBOMP(DEFINE)

static void *open_owner_of(const void *address) {
  Dl_info found;
  return dladdr(address, &found) ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

// Looks among the dependencies of the library in which an address lies. libomp is then never unloaded.
void ferry_find_libomp(const void *address) {
  if (omp_get_level) return;
  void *library = open_owner_of(address);
  void *libomp = library ? open_owner_of(dlsym(library, "__kmpc_fork_call")) : NULL;
  if (libomp) {
#define LOOK_UP(type, name, params) __atomic_store_n(&name, dlsym(libomp, #name), __ATOMIC_RELEASE);
    EACH_OF_LIBOMP(LOOK_UP)
  }
  if (library) dlclose(library);
  dlerror();  // The program is not to see a search that failed.
}
