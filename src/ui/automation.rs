//! The read-only socket that tells tests where the controls are and when the window is idle.
//!
//! A client connects, and reads one line of JSON. The answer comes from the GUI thread's event
//! loop, so a stalled window gives none. Nothing is read from the client.

use std::io::Write;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::time::Duration;

use super::hub;
use super::render_thread::is_waiting_for_picture;
use crate::formats::writing::unwritable;
use crate::problem::Result;

#[cxx::bridge]
mod ffi {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qstring.h");
        type QString = cxx_qt_lib::QString;

        include!("shapelight/automation.h");
        #[cxx_name = "serveSocket"]
        fn serve_socket(descriptor: i32, socket: Box<AutomationSocket>);
        /// Handles the pending input, and returns the frame count and the controls as JSON.
        #[cxx_name = "describeWindow"]
        fn describe_window() -> QString;
    }

    extern "Rust" {
        type AutomationSocket;
        fn answer(self: &AutomationSocket);
    }
}

/// How long a client that does not read can hold up the window.
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);

/// The listening automation socket. Dropping it removes its file.
pub struct AutomationSocket {
    listener: UnixListener,
    path: PathBuf,
}

impl AutomationSocket {
    /// Listens at the path in `SHAPELIGHT_AUTOMATION`, if that is set. The path must not exist.
    pub fn from_environment() -> Result<Option<Self>> {
        let path = std::env::var_os("SHAPELIGHT_AUTOMATION").filter(|path| !path.is_empty());
        let Some(path) = path.map(PathBuf::from) else { return Ok(None) };
        let listener = UnixListener::bind(&path)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
            .map_err(|error| unwritable(&path, &error))?;
        Ok(Some(Self { listener, path }))
    }

    /// Answers clients from Qt's event loop until the application ends. The window must be loaded.
    pub fn serve(self) {
        ffi::serve_socket(self.listener.as_raw_fd(), Box::new(self));
    }

    fn answer(&self) {
        let Ok((mut client, _)) = self.listener.accept() else { return };
        let window = ffi::describe_window();
        let is_idle = hub::is_idle();
        let editor = hub::read(|workspace| {
            serde_json::json!({
                "is_idle": is_idle,
                "is_working": workspace.foreground_job().is_some(),
                "is_refining": is_waiting_for_picture(),
                "is_moving": workspace.viewport.is_moving(&workspace.document),
            })
        });
        let line = format!("{{\"editor\":{editor},\"window\":{window}}}\n");
        // A client that has left needs no answer.
        _ = client.set_write_timeout(Some(WRITE_TIMEOUT));
        _ = client.write_all(line.as_bytes());
    }
}

impl Drop for AutomationSocket {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
