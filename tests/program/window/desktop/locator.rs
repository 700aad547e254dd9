//! The ways to name a control or a place in the window.

use std::fmt::Debug;

use glam::IVec2;

use super::automation::{Control, flatten};
use super::{Area, Desktop};

pub const VIEWPORT: Role = Role("Canvas");
pub const MENU_BAR: Named = Named("MenuBar", "");
pub const STATUS_BAR: Role = Role("StatusBar");
pub const DIALOG: Dialog = Dialog;
pub const ALERT: Role = Role("AlertMessage");
pub const SIDEBAR: &str = "Sidebar";
pub const READOUT: &str = "Camera Readout";
pub const PICTURE: Picture = Picture;

/// A description of controls: an accessible name, a [`Role`], or a pair `(outer, inner)`.
pub trait Locator: Copy + Debug {
    /// The matches among `controls` and their descendants.
    fn find_in(self, controls: &[Control]) -> Vec<&Control>;
}

impl Locator for &str {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        flatten(controls).into_iter().filter(|control| control.name == self).collect()
    }
}

/// Locates controls by the name of their `QAccessible::Role`, in any language.
#[derive(Clone, Copy, Debug)]
pub struct Role(pub &'static str);

impl Locator for Role {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        flatten(controls).into_iter().filter(|control| control.role == self.0).collect()
    }
}

/// Locates controls by a role and a name, where the name alone is ambiguous.
#[derive(Clone, Copy, Debug)]
pub struct Named<'a>(pub &'static str, pub &'a str);

impl Locator for Named<'_> {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        self.1.find_in(controls).into_iter().filter(|control| control.role == self.0).collect()
    }
}

impl<Outer: Locator, Inner: Locator> Locator for (Outer, Inner) {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        self.0.find_in(controls).iter().flat_map(|outer| self.1.find_in(&outer.children)).collect()
    }
}

/// Locates the entry with this name in the menu that was opened last.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a>(pub &'a str);

impl Locator for Entry<'_> {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        // Qt 6.4 gives the titles in the menu bar the bar's role.
        let is_entry = |control: &&Control| matches!(&*control.role, "MenuItem" | "MenuBar");
        self.0.find_in(controls).into_iter().rfind(is_entry).into_iter().collect()
    }
}

/// Locates the dialogs that have a title. Qt gives that role to other popups too.
#[derive(Clone, Copy, Debug)]
pub struct Dialog;

impl Locator for Dialog {
    fn find_in(self, controls: &[Control]) -> Vec<&Control> {
        let popups = Role("Dialog").find_in(controls);
        popups.into_iter().filter(|popup| !popup.name.is_empty()).collect()
    }
}

/// Something to look at or point at: a control, an area or a pixel.
pub trait Place {
    /// Where the place is now. A control is scrolled into view first.
    fn area_on(self, desktop: &Desktop) -> Area;
}

impl<L: Locator> Place for L {
    #[track_caller]
    fn area_on(self, desktop: &Desktop) -> Area {
        desktop.scroll_into_view(self)
    }
}

impl Place for Area {
    fn area_on(self, _: &Desktop) -> Area {
        self
    }
}

impl Place for IVec2 {
    fn area_on(self, _: &Desktop) -> Area {
        Area::around(self, 1)
    }
}

/// The band of the viewport between the readout and the tools above, and the play buttons below.
#[derive(Clone, Copy)]
pub struct Picture;

impl Place for Picture {
    fn area_on(self, desktop: &Desktop) -> Area {
        const MARGIN: i32 = 60;
        let viewport = desktop.area(VIEWPORT);
        Area { top: viewport.top + MARGIN, height: viewport.height - 2 * MARGIN, ..viewport }
    }
}
