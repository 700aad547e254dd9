//! The mouse in the viewport. Positions are logical pixels from its top left.

use glam::{DQuat, DVec2, DVec3};

use super::Editor;
use super::gizmos::{HandleKind, Manipulation, SNAP_DEGREES, Target, Tool, turned_angles};
use super::navigator::Navigator;
use crate::frame::Hit;
use crate::param::Value;
use crate::scene::{Id, object};
use crate::text::tr;

/// A press that moves fewer pixels than this is a click.
const CLICK_TOLERANCE: f64 = 3.0;
/// A small object turns as a ball of this radius would, so that it stays controllable.
const MIN_TRACKBALL_PIXELS: f64 = 80.0;

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
}

/// The mouse's state in the viewport: held buttons, any drag and the hovered gizmo.
#[derive(Default)]
pub struct Pointer {
    held: Vec<Button>,
    drag: Option<Drag>,
    /// The gizmo that is hovered or held.
    pub target: Option<Target>,
    /// Where the context menu was opened on the background. What it adds goes there.
    pub menu_point: Option<DVec3>,
}

struct Drag {
    button: Button,
    motion: Motion,
    start: DVec2,
    last: DVec2,
    is_click: bool,
}

enum Motion {
    Orbit,
    Pan,
    Look,
    Divider,
    Trackball { id: Id, rotation: DQuat, radius: f64 },
    Handle(Box<Manipulation>),
}

impl Pointer {
    pub fn is_held(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn abandon_drag(&mut self) {
        self.drag = None;
        self.target = None;
    }
}

impl Editor {
    pub(super) fn hit(&self, at: DVec2) -> Option<Hit> {
        let frame = self.frame()?.side_at(at.x / self.viewport.x, self.aspect());
        let point = self.screen().ndc_at(at);
        frame.pick(&frame.view(self.aspect()), point).filter(|_| point.abs().max_element() <= 1.0)
    }

    fn lamp_at(&self, at: DVec2) -> Option<Id> {
        self.hit(at).filter(|hit| hit.part.is_none()).map(|hit| hit.id)
    }

    pub fn press(&mut self, button: Button, modifiers: Modifiers, at: DVec2) {
        self.pointer.held.push(button);
        if self.pointer.held.len() > 1 {
            return;
        }
        let is_plain = button == Button::Left && !modifiers.alt && !modifiers.shift;
        self.pointer.target = self.target_at(at).filter(|_| is_plain);
        if is_plain && self.tool == Tool::Probe && self.pointer.target.is_none() {
            self.select(self.lamp_at(at).or(self.selection));
        }
        let motion = match button {
            Button::Right => Motion::Look,
            Button::Middle => Motion::Pan,
            Button::Left if modifiers.alt => Motion::Orbit,
            Button::Left if modifiers.shift => Motion::Pan,
            Button::Left => self.motion_of_selection(at).unwrap_or(Motion::Orbit),
        };
        self.news = None;
        self.begin_gesture();
        self.pointer.drag = Some(Drag { button, motion, start: at, last: at, is_click: true });
    }

    /// The motion for a drag that starts on a gizmo or on the selection itself.
    fn motion_of_selection(&self, at: DVec2) -> Option<Motion> {
        let grip = match self.pointer.target {
            Some(Target::Handle(grip)) => grip,
            Some(Target::Tip(_)) => return None,
            Some(Target::Divider) => return Some(Motion::Divider),
            None => {
                let hit = self.hit(at).filter(|hit| Some(hit.id) == self.selection)?;
                match self.tool {
                    Tool::Turn if hit.part.is_some() => return self.trackball(&hit),
                    Tool::Probe if hit.part.is_some() => return None,
                    Tool::Turn | Tool::Move | Tool::Probe => HandleKind::MoveInView,
                    Tool::Scale => HandleKind::Scale,
                }
            }
        };
        Some(Motion::Handle(Box::new(self.begin_manipulation(grip, at)?)))
    }

    fn trackball(&self, hit: &Hit) -> Option<Motion> {
        let world_radius = self.render_scene()?.bounds_of(hit.id)?.radius;
        let pixels = world_radius / self.navigator.pose.camera.half_height_at(hit.depth)
            * self.viewport.y
            / 2.0;
        let radius = pixels.min(self.viewport.y).max(MIN_TRACKBALL_PIXELS);
        Some(Motion::Trackball {
            id: hit.id,
            rotation: self.scene.object(hit.id)?.transform().rotation,
            radius,
        })
    }

    /// Handles a pointer move, with or without a button.
    pub fn drag(&mut self, modifiers: Modifiers, at: DVec2) {
        let Some(mut drag) = self.pointer.drag.take() else {
            self.pointer.target = self.target_at(at).filter(|_| !self.pointer.is_held());
            return;
        };
        drag.is_click &= at.distance(drag.start) < CLICK_TOLERANCE;
        if !drag.is_click || drag.button != Button::Left {
            let pixels = at - std::mem::replace(&mut drag.last, at);
            self.note_motion();
            match &mut drag.motion {
                Motion::Orbit => self.navigator.orbit(pixels),
                Motion::Look => self.navigator.look(pixels),
                Motion::Divider => self.move_divider(at),
                Motion::Pan => self.navigator.pan(pixels, self.viewport.y),
                Motion::Handle(manipulation) => {
                    self.manipulate(manipulation, at, modifiers.control)
                }
                Motion::Trackball { id, rotation, radius } => {
                    let axis = self.navigator.pose.camera.world_from_view()
                        * DVec3::new(pixels.y, pixels.x, 0.0);
                    *rotation = (DQuat::from_scaled_axis(axis / *radius) * *rotation).normalize();
                    self.turn_to(*id, *rotation, modifiers.control);
                }
            }
        }
        self.pointer.drag = Some(drag);
    }

    fn turn_to(&mut self, id: Id, rotation: DQuat, snaps: bool) {
        let Some(before) = self.scene.object(id) else { return };
        let angles = turned_angles(&before.settings, rotation);
        let angles =
            if snaps { (angles / SNAP_DEGREES).round() * SNAP_DEGREES + 0.0 } else { angles };
        let values = self.about_pivot(before, vec![(&object::ROTATION, Value::Vector(angles))]);
        self.command(tr!("Turn {name}", name = self.name_of(id)), |scene| {
            scene.set_together(id, values)
        });
    }

    /// Handles a button's release. Returns whether to open the context menu.
    pub fn release(&mut self, button: Button, at: DVec2) -> bool {
        self.pointer.held.retain(|held| *held != button);
        let Some(drag) = self.pointer.drag.take_if(|drag| drag.button == button) else {
            return false;
        };
        let start = self.gesture.as_ref().map_or(self.navigator.pose, |gesture| gesture.pose());
        let has_flown = start.camera.position != self.navigator.pose.camera.position;
        self.end_gesture();
        let opens_menu = drag.is_click && button == Button::Right && !has_flown;
        if opens_menu {
            // A click that moves slightly must not turn the camera.
            self.navigator.pose = start;
            let hit = self.hit(at).map(|hit| hit.id);
            let screen = self.screen();
            self.select(hit.or(self.selection));
            self.pointer.menu_point = hit
                .is_none()
                .then(|| screen.view.ray(screen.ndc_at(at)).at(self.navigator.focus()));
        } else if drag.is_click && button == Button::Left {
            self.click(at);
        }
        self.pointer.target = None;
        opens_menu
    }

    fn click(&mut self, at: DVec2) {
        match self.pointer.target {
            // The tip that faces the eye hides its opposite, so it turns the view round.
            Some(Target::Tip(direction))
                if direction.dot(self.navigator.pose.camera.front()) < -0.9999 =>
            {
                self.navigator.look_from(-direction)
            }
            Some(Target::Tip(direction)) => self.navigator.look_from(direction),
            _ if self.tool == Tool::Probe && self.lamp_at(at).is_none() => self.probe_at(at),
            Some(Target::Handle(_)) => {
                self.select(self.hit(at).map(|hit| hit.id).or(self.selection))
            }
            None | Some(Target::Divider) => self.select(self.hit(at).map(|hit| hit.id)),
        }
    }

    /// Ends any drag when the window loses the pointer, since no release will come.
    pub fn lose_pointer(&mut self) {
        self.pointer = Pointer::default();
        self.end_gesture();
    }

    pub fn wheel(&mut self, notches: f64, modifiers: Modifiers, at: DVec2) {
        self.note_motion();
        let screen = self.screen();
        if modifiers.control {
            self.navigator.narrow_view(notches);
        } else {
            self.navigator.zoom(notches, &screen.view, screen.ndc_at(at));
        }
    }

    pub fn pinch(&mut self, scale: f64, at: DVec2) {
        if scale > 0.0 {
            self.wheel(Navigator::notches_of_pinch(scale), Modifiers::default(), at);
        }
    }
}
