#ifndef FERRY_BACKTRACE_H
#define FERRY_BACKTRACE_H

// Makes the two functions below act. They do nothing before.
void ferry_enable_backtraces(void);
// Prints the calls that led to the signal being handled.
void ferry_backtrace_of_signal(void);
// Notes the calls that led here, and prints them when the program ends.
void ferry_backtrace_at_exit(void);

#endif
