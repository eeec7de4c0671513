/* What a program can tell TBDA. Built without TBDA, it needs no library and these do nothing. */
#ifndef TBDA_H
#define TBDA_H

#include <stddef.h>

/* These bytes are a new object, with no dependence on what was done to them before. A pool or an
   arena calls it for each block that it hands out again. */
#define tbda_fresh(bytes, size) (__tbda_fresh ? __tbda_fresh(bytes, size) : (void)0)

/* The calling thread's accesses are ignored from tbda_pause to tbda_resume. */
#define tbda_pause() (__tbda_pause ? __tbda_pause() : (void)0)
#define tbda_resume() (__tbda_unpause ? __tbda_unpause() : (void)0)

/* Writes the profile so far, for a program that may be killed or never ends. */
#define tbda_flush() (__tbda_flush ? __tbda_flush() : (void)0)

#ifdef __cplusplus
extern "C" {
#endif

#define TBDA_OPTIONAL __attribute__((__weak__, __nothrow__, __visibility__("default")))
TBDA_OPTIONAL void __tbda_fresh(const volatile void* bytes, size_t size);
TBDA_OPTIONAL void __tbda_pause(void);
TBDA_OPTIONAL void __tbda_unpause(void);
TBDA_OPTIONAL void __tbda_flush(void);
#undef TBDA_OPTIONAL

#ifdef __cplusplus
}
#endif

#endif
