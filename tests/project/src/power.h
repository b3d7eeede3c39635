#define POWER 2
