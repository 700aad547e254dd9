// Keeps apitrace's tracer from reading an array that has no address.
#define _GNU_SOURCE
#include <stdint.h>
#include <string.h>

#include "driver.h"

enum { ARRAY_ENABLED = 0x8622, ARRAY_POINTER = 0x8645, ARRAY_BUFFER_BINDING = 0x889f };
// Linux maps nothing below this address.
enum { LOWEST_ADDRESS = 0x10000 };

// Before a draw, the tracer copies each enabled array that has no buffer from the program's memory. If the
// program forgot to bind its buffer, the pointer is only an offset, so that array is said to be disabled.
void glGetVertexAttribiv(unsigned index, unsigned name, int *value) {
    static void (*get)(unsigned, unsigned, int *), (*get_pointer)(unsigned, unsigned, void **);
    if (!get_pointer) get_pointer = real_function("glGetVertexAttribPointerv");
    if (!get) get = real_function("glGetVertexAttribiv");
    get(index, name, value);
    if (name != ARRAY_ENABLED || !value || !*value) return;
    int buffer = 1;
    void *pointer = NULL;
    get(index, ARRAY_BUFFER_BINDING, &buffer);
    get_pointer(index, ARRAY_POINTER, &pointer);
    if (buffer || (uintptr_t)pointer >= LOWEST_ADDRESS) return;
    // The program's own question comes through the tracer's function of this name.
    Dl_info caller = {0};
    dladdr(__builtin_return_address(0), &caller);
    if (!caller.dli_sname || strcmp(caller.dli_sname, "glGetVertexAttribiv") != 0) *value = 0;
}
