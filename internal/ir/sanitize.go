package ir

// ForArgument marks the compiler's pointers between which an argument is copied to make it contiguous.
const ForArgument Attr = 1 << 29
