// Preloaded after apitrace's tracer, which therefore takes these functions for the driver's. They
// count the frames, and put the window's size, its buffers and the driver's name into the trace.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"

enum { GLX_WIDTH = 0x801d, GLX_HEIGHT = 0x801e, EGL_HEIGHT = 0x3056, EGL_WIDTH = 0x3057, GL_RENDERER = 0x1f01 };

// The bits of alpha, depth and stencil, and the samples. A program asks for a least number, and may get more.
// Under GLX it may also get a back buffer and sRGB without asking. Each list ends with 0.
static const int GLX_FORMAT[] = {11, 12, 13, 100001, 5, 0x20b2, 0};
static const int EGL_FORMAT[] = {0x3021, 0x3025, 0x3026, 0x3031, 0};

typedef void *GetProcAddress(const char *);

// The file that gets a letter for each frame. The recorder closes it to end the recording.
static char *status_path;
static long frames_left;

// On a signal the tracer writes out what it still holds, unless that interrupts its own writing. So
// the signal is raised on a thread that is known to be elsewhere.
static void end_program(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGUSR2);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(SIGUSR2);
    _exit(0);
}

static void *watch_status(void *unused) {
    (void)unused;
    // The path is that of a file descriptor, which may come to stand for another file.
    struct stat first, now;
    if (stat(status_path, &first) != 0) return NULL;
    while (stat(status_path, &now) == 0 && now.st_ino == first.st_ino) usleep(20000);
    end_program();
    return NULL;
}

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("SHAPELIGHT_STATUS"), *frames = getenv("SHAPELIGHT_FRAMES");
    if (!path || !frames) return;
    status_path = strdup(path);
    frames_left = atol(frames);
    // The program's signals must not go to our thread.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    pthread_create(&thread, NULL, watch_status, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

// GLFW swaps once as it makes a window, so a first swap is no frame unless there is a shader program.
static bool is_frame(const char *loader) {
    static bool has_swapped;
    if (has_swapped) return true;
    has_swapped = true;
    GetProcAddress *load = dlsym(RTLD_NEXT, loader);
    unsigned char (*is_program)(unsigned) = load ? load("glIsProgram") : NULL;
    for (unsigned name = 1; is_program && name <= 16; name++) {
        if (is_program(name)) return true;
    }
    return false;
}

static void count_frame(const char *loader) {
    if (!is_frame(loader)) return;
    int status = status_path ? open(status_path, O_WRONLY | O_APPEND) : -1;
    if (status < 0) return;
    if (write(status, "f", 1) != 1 || --frames_left == 0) end_program();
    close(status);
}

static void record_format(const char *function, const int *attributes, void *display, void *config) {
    int (*query)(void *, void *, int, int *) = dlsym(RTLD_DEFAULT, function);
    for (; query && config && *attributes; attributes++) {
        int value = 0;
        query(display, config, *attributes, &value);
    }
}

static void record_renderer(void) {
    static bool is_recorded;
    const char *(*get_string)(unsigned) = is_recorded ? NULL : dlsym(RTLD_DEFAULT, "glGetString");
    is_recorded |= get_string && get_string(GL_RENDERER);
}

void *glXCreateContext(void *display, void *visual, void *shared, int is_direct) {
    void *(*create)(void *, void *, void *, int) = real_function("glXCreateContext");
    record_format("glXGetConfig", GLX_FORMAT, display, visual);
    return create(display, visual, shared, is_direct);
}

void *glXCreateNewContext(void *display, void *config, int type, void *shared, int is_direct) {
    void *(*create)(void *, void *, int, void *, int) = real_function("glXCreateNewContext");
    record_format("glXGetFBConfigAttrib", GLX_FORMAT, display, config);
    return create(display, config, type, shared, is_direct);
}

static void *(*real_create_with_attributes)(void *, void *, void *, int, const int *);

static void *create_with_attributes(void *display, void *config, void *shared, int is_direct, const int *attributes) {
    record_format("glXGetFBConfigAttrib", GLX_FORMAT, display, config);
    return real_create_with_attributes(display, config, shared, is_direct, attributes);
}

void glXSwapBuffers(void *display, unsigned long drawable) {
    void (*query)(void *, unsigned long, int, unsigned *) = dlsym(RTLD_DEFAULT, "glXQueryDrawable");
    void (*swap)(void *, unsigned long) = real_function("glXSwapBuffers");
    unsigned length = 0;
    query(display, drawable, GLX_WIDTH, &length);
    query(display, drawable, GLX_HEIGHT, &length);
    record_renderer();
    swap(display, drawable);
    count_frame("glXGetProcAddressARB");
}

// The tracer takes what a program looks up for the driver's function too.
void *glXGetProcAddressARB(const char *name) {
    if (strcmp(name, "glGetVertexAttribiv") == 0) return glGetVertexAttribiv;
    if (strcmp(name, "glXSwapBuffers") == 0) return glXSwapBuffers;
    if (strcmp(name, "glXCreateContext") == 0) return glXCreateContext;
    if (strcmp(name, "glXCreateNewContext") == 0) return glXCreateNewContext;
    GetProcAddress *next = dlsym(RTLD_NEXT, "glXGetProcAddressARB");
    void *function = next ? next(name) : NULL;
    if (!function || strcmp(name, "glXCreateContextAttribsARB") != 0) return function;
    real_create_with_attributes = function;
    return create_with_attributes;
}

void *glXGetProcAddress(const char *name) { return glXGetProcAddressARB(name); }

static void record_size(void *display, void *surface) {
    unsigned (*query)(void *, void *, int, int *) = dlsym(RTLD_DEFAULT, "eglQuerySurface");
    int length = 0;
    query(display, surface, EGL_WIDTH, &length);
    query(display, surface, EGL_HEIGHT, &length);
}

void *eglCreateContext(void *display, void *config, void *shared, const int *attributes) {
    void *(*create)(void *, void *, void *, const int *) = real_function("eglCreateContext");
    record_format("eglGetConfigAttrib", EGL_FORMAT, display, config);
    return create(display, config, shared, attributes);
}

void *eglCreateWindowSurface(void *display, void *config, unsigned long window, const int *attributes) {
    void *(*create)(void *, void *, unsigned long, const int *) = real_function("eglCreateWindowSurface");
    record_format("eglGetConfigAttrib", EGL_FORMAT, display, config);
    return create(display, config, window, attributes);
}

unsigned eglSwapBuffers(void *display, void *surface) {
    unsigned (*swap)(void *, void *) = real_function("eglSwapBuffers");
    record_size(display, surface);
    record_renderer();
    unsigned result = swap(display, surface);
    count_frame("eglGetProcAddress");
    return result;
}

// A swap of the whole surface is as good as one of its damaged parts.
static unsigned swap_with_damage(void *display, void *surface, const int *rectangles, int count) {
    (void)rectangles, (void)count;
    return eglSwapBuffers(display, surface);
}

void *eglGetProcAddress(const char *name) {
    if (strcmp(name, "glGetVertexAttribiv") == 0) return glGetVertexAttribiv;
    if (strcmp(name, "eglSwapBuffers") == 0) return eglSwapBuffers;
    if (strcmp(name, "eglCreateContext") == 0) return eglCreateContext;
    if (strcmp(name, "eglCreateWindowSurface") == 0) return eglCreateWindowSurface;
    if (strncmp(name, "eglSwapBuffersWithDamage", 24) == 0) return swap_with_damage;
    GetProcAddress *next = dlsym(RTLD_NEXT, "eglGetProcAddress");
    return next ? next(name) : NULL;
}
