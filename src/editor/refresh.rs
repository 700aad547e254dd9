//! Which parts of the window a frequent message has made stale. Any other message, and any edit,
//! makes all of them stale.

use super::document::Pose;
use super::viewport::Target;
use super::workspace::Workspace;
use crate::frame::{Activity, Mouse};

bitflags::bitflags! {
    /// A set of the window's parts. Each bridge reads the editor again only when its part is stale.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Views: u16 {
        /// The frame that the viewport draws, and whether its timer runs.
        const FRAME = 1;
        const READOUT = 1 << 1;
        const SIDEBAR = 1 << 2;
        const SCENE_LIST = 1 << 3;
        const MENUS = 1 << 4;
        /// The status bar, the messages and the progress bar.
        const STATUS = 1 << 5;
        const CARDS = 1 << 6;
        const SHEETS = 1 << 7;
        const TITLE = 1 << 8;
        /// The time on the timeline.
        const CLOCK = 1 << 9;
        const TRACKS = 1 << 10;
    }
}

/// What a frequent message can change. Comparing it before and after is far quicker than
/// refreshing the window.
#[derive(Clone, Copy)]
pub struct Stamp {
    revision: u64,
    notice_count: u64,
    pose: Pose,
    time: f64,
    hovered: Option<Target>,
    mouse: Mouse,
    activity: Activity,
}

impl Stamp {
    pub fn of(Workspace { document, viewport, notices, .. }: &Workspace) -> Self {
        Self {
            revision: document.revision(),
            notice_count: notices.count(),
            pose: document.camera().navigator().pose,
            time: viewport.time(),
            hovered: viewport.hovered(),
            mouse: viewport.mouse(document),
            activity: viewport.activity(document),
        }
    }

    /// Whether the document has been edited since the stamp was taken.
    pub fn is_edited(self, workspace: &Workspace) -> bool {
        self.revision != workspace.document.revision()
    }

    /// The views that are stale after a frequent message that edited nothing.
    pub fn stale_views(self, workspace: &Workspace) -> Views {
        let now = Self::of(workspace);
        let has_camera_moved = now.pose != self.pose;
        let mut views = Views::empty();
        if has_camera_moved || now.time != self.time {
            // Which findings count depends on both.
            views |= Views::FRAME | Views::STATUS;
            views.set(Views::READOUT, has_camera_moved);
            views.set(
                Views::CLOCK,
                now.time != self.time && workspace.viewport.playback().length().is_some(),
            );
            let has_new_values =
                now.time != self.time && workspace.inspector.shows_tracks(&workspace.document);
            views.set(
                Views::SIDEBAR,
                has_new_values || workspace.inspector.shows_camera(&workspace.document),
            );
            views.set(Views::CARDS, has_live_card(workspace));
        }
        if now.notice_count != self.notice_count {
            views |= Views::STATUS;
        }
        if now.hovered != self.hovered || now.mouse != self.mouse {
            views |= Views::FRAME;
        }
        if now.activity != self.activity {
            views |= Views::FRAME | Views::STATUS;
        }
        views
    }
}

/// The views that the report of a frame makes stale: its statistics, its warnings and the probe.
pub fn views_of_report(workspace: &Workspace) -> Views {
    if workspace.viewport.probe().is_open() {
        Views::STATUS | Views::CARDS | Views::FRAME | Views::MENUS
    } else if workspace.session.shaders.is_open() {
        Views::STATUS | Views::CARDS
    } else {
        Views::STATUS
    }
}

fn has_live_card(workspace: &Workspace) -> bool {
    workspace.viewport.probe().is_open() || workspace.session.checker.is_card_open()
}
