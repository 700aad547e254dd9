// What the sources of the library that stands in for the driver share.
#pragma once
#include <dlfcn.h>

void glGetVertexAttribiv(unsigned index, unsigned name, int *value);

// The driver's own function. Its library may be a plug-in's, and so outside the global scope.
static inline void *real_function(const char *name) {
    void *function = dlsym(RTLD_NEXT, name);
    if (function) return function;
    dlopen(name[0] == 'e' ? "libEGL.so.1" : "libGL.so.1", RTLD_LAZY | RTLD_GLOBAL);
    return dlsym(RTLD_NEXT, name);
}
