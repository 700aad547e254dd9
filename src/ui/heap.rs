//! Keeps the window's memory level over a long day.

/// The GNU C library gives threads heaps of their own. Each job is a new thread, so what it frees
/// would pile up in one heap after the other. This has to come before the first thread.
pub fn share_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a limit, and any value is allowed.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
