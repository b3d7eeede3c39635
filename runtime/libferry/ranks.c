// What an MPI launcher says of this process, and the default number of threads for ranks that share a machine.
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Returns the rank that a launcher has given this process, or -1. Go's call of this is also what brings the file into a static link.
int ferry_launcher_rank(void) {
  static const char *const names[] = {"PMI_RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK", "PALS_RANKID", "SLURM_PROCID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    char *value = getenv(names[i]), *end;
    if (!value || !*value) continue;
    int rank = strtol(value, &end, 10);
    if (!*end) return rank;
  }
  return -1;
}

// Each launcher says in its own way how many ranks it starts here: MPICH and Intel MPI, Open MPI, MVAPICH, Cray PALS, Slurm.
static long local_ranks(void) {
  static const char *const names[] = {"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE",
                                      "PALS_LOCAL_SIZE", "SLURM_STEP_TASKS_PER_NODE"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *value = getenv(names[i]);
    if (value) return strtol(value, NULL, 10);
  }
  return 1;
}

// A rank gets its share of the processors that the job may use, but no more than it is bound to. This is C because it
// must run before libomp reads its environment, and before Go's runtime starts a thread that would make setenv unsafe.
__attribute__((constructor(101))) static void share_processors(void) {
  long ranks = local_ranks();
  cpu_set_t bound, job;
  if (ranks < 2 || getenv("OMP_NUM_THREADS") || sched_getaffinity(0, sizeof bound, &bound)) return;

  // Asked for every processor, the kernel grants those of the job.
  memset(&job, 0xff, sizeof job);
  if (sched_setaffinity(0, sizeof job, &job) || sched_getaffinity(0, sizeof job, &job)) job = bound;
  sched_setaffinity(0, sizeof bound, &bound);

  long share = CPU_COUNT(&job) / ranks;
  if (share > CPU_COUNT(&bound)) share = CPU_COUNT(&bound);
  char text[24];
  snprintf(text, sizeof text, "%ld", share < 1 ? 1 : share);
  setenv("OMP_NUM_THREADS", text, 0);
}
