//! Keeps the window's memory level over a long day.

/// Limits glibc's malloc to one arena. Each job is a new thread, so freed memory would otherwise
/// pile up in one arena after another. Call this before the first thread starts.
pub fn share_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a limit, and any value is allowed.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
