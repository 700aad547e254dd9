//! The client of the window's automation socket, and the waits that are built on it.

use std::io::{ErrorKind, Read};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Area, TIMEOUT, wait_for};

/// How many answers in a row must show no frame before the window counts as quiet. Each answer is a
/// turn of its event loop, and together they outlast Qt's 16 ms tick of animations and timers.
const QUIET_ANSWERS: u32 = 5;
/// How many frames of a moving picture must end before an input has surely been drawn: one that was
/// under way, one for the input, and one for the layout that the input changed.
const FRAMES_TO_SHOW: u32 = 3;

/// One answer of the automation socket.
#[derive(Deserialize)]
pub struct Snapshot {
    pub editor: EditorState,
    pub window: WindowState,
}

/// What the editor is doing.
#[derive(Deserialize)]
pub struct EditorState {
    /// Whether no background job runs.
    pub is_idle: bool,
    /// Whether a job runs that the user waits for, such as loading or exporting.
    pub is_working: bool,
    /// Whether the picture changes without input.
    pub is_moving: bool,
    /// Whether a worker is drawing the next picture.
    pub is_refining: bool,
}

/// What the window shows.
#[derive(Deserialize)]
pub struct WindowState {
    /// The number of frames that have been swapped to the screen.
    pub frames: u32,
    pub is_drawing: bool,
    pub has_focus: bool,
    pub controls: Vec<Control>,
}

/// A visible node of the accessibility tree.
#[derive(Clone, Debug, Deserialize)]
pub struct Control {
    pub name: String,
    /// The name of a `QAccessible::Role`.
    pub role: String,
    pub value: String,
    pub is_checked: bool,
    pub is_enabled: bool,
    pub has_focus: bool,
    pub area: Area,
    /// The area that the enclosing views leave visible.
    pub clip: Area,
    pub children: Vec<Control>,
}

/// The controls and all their descendants, each before its children.
pub fn flatten(controls: &[Control]) -> Vec<&Control> {
    controls
        .iter()
        .flat_map(|control| [vec![control], flatten(&control.children)].concat())
        .collect()
}

/// The test's end of the automation socket.
pub struct Automation(PathBuf);

impl Automation {
    pub fn new(socket: PathBuf) -> Self {
        Self(socket)
    }

    pub fn socket(&self) -> &Path {
        &self.0
    }

    /// The window's state once it has handled all earlier input, or `None` if no window is running.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let mut stream = UnixStream::connect(&self.0).ok()?;
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let mut line = String::new();
        let error = stream.read_to_string(&mut line).err().map(|error| error.kind());
        assert_ne!(error, Some(ErrorKind::WouldBlock), "the window has stalled");
        line.ends_with('\n').then(|| serde_json::from_str(&line).unwrap())
    }

    /// Waits until the window shows the result of all earlier input, or has closed. The picture may
    /// go on moving, and jobs that nobody waits for may go on running.
    #[track_caller]
    pub fn catch_up(&self) {
        let mut streak = Streak::default();
        let mut first_frame = None;
        wait_for("the window to catch up", || {
            let Some(Snapshot { editor, window }) = self.snapshot() else { return true };
            first_frame = (!editor.is_working).then(|| first_frame.unwrap_or(window.frames));
            let has_drawn =
                first_frame.is_some_and(|first| window.frames >= first + FRAMES_TO_SHOW);
            streak.is_quiet_after(&window, !editor.is_working) || editor.is_moving && has_drawn
        });
    }

    /// Waits until the editor `is_done` and the window has stopped drawing.
    #[track_caller]
    pub fn wait_until_quiet(&self, what: &str, is_done: impl Fn(&EditorState) -> bool) {
        let mut streak = Streak::default();
        wait_for(what, || {
            let snapshot = self.snapshot().expect("the window has closed");
            let editor = &snapshot.editor;
            streak.is_quiet_after(&snapshot.window, is_done(editor) && !editor.is_refining)
        });
    }
}

/// A run of answers in which nothing was drawn.
#[derive(Default)]
struct Streak {
    frames: u32,
    length: u32,
}

impl Streak {
    fn is_quiet_after(&mut self, window: &WindowState, is_done: bool) -> bool {
        let continues = is_done && !window.is_drawing && window.frames == self.frames;
        self.length = if continues { self.length + 1 } else { 0 };
        self.frames = window.frames;
        self.length >= QUIET_ANSWERS
    }
}
