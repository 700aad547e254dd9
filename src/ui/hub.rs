//! The one editor that the bridges share. A bridge changes it here, and every bridge is then
//! refreshed from Qt's event loop, so no signal is ever emitted while the editor is locked.

use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use cxx_qt::Threading;

use crate::editor::{Editor, Places};

/// A callback that queues a bridge's refresh, and returns whether the bridge still exists.
type Listener = Box<dyn Fn() -> bool + Send>;

static EDITOR: LazyLock<Mutex<Editor>> = LazyLock::new(|| {
    Mutex::new(Editor::new(Arc::new(|| deliver(Editor::collect)), Places::of_user()))
});
static LISTENERS: Mutex<Vec<Listener>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn read<T>(look: impl FnOnce(&Editor) -> T) -> T {
    look(&lock(&EDITOR))
}

/// Fetches what the editor holds only until a bridge takes it. No bridge is refreshed.
pub fn take<T>(fetch: impl FnOnce(&mut Editor) -> T) -> T {
    fetch(&mut lock(&EDITOR))
}

/// Applies a user's action: advances the clock, runs `action` and refreshes the bridges.
pub fn change<T>(action: impl FnOnce(&mut Editor) -> T) -> T {
    deliver(|editor| {
        editor.advance(Instant::now());
        action(editor)
    })
}

/// Applies a result from another thread, and refreshes the bridges. It leaves the clock alone, or
/// each frame would cause the next.
pub fn deliver<T>(action: impl FnOnce(&mut Editor) -> T) -> T {
    let result = action(&mut lock(&EDITOR));
    lock(&LISTENERS).retain(|listener| listener());
    result
}

/// Calls `refresh` now, and on the object's thread after changes.
pub fn subscribe<T: Threading + 'static>(object: Pin<&mut T>, refresh: fn(Pin<&mut T>)) {
    let (thread, is_queued) = (object.qt_thread(), Arc::new(AtomicBool::new(false)));
    lock(&LISTENERS).push(Box::new(move || {
        let is_queued = is_queued.clone();
        is_queued.swap(true, Ordering::AcqRel)
            || (thread.queue(move |object| {
                is_queued.store(false, Ordering::Release);
                refresh(object);
            }))
            .is_ok()
    }));
    refresh(object);
}
