//! The mouse in the viewport. Positions are logical pixels from its top left.

use glam::{DVec2, DVec3};

use super::gizmos::{
    GizmoContext, HandleKind, Manipulation, Target, Tool, Trackball, divider, target_at,
};
use crate::editor::document::{Document, Selection, placement};
use crate::frame::Hit;
use crate::problem::Result;

/// A press that moves fewer pixels than this is a click.
pub const CLICK_TOLERANCE: f64 = 3.0;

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

/// Something that the mouse does in the viewport.
#[derive(Clone, Copy)]
pub enum PointerEvent {
    Press(Button, Modifiers, DVec2),
    /// A move, with or without a button.
    Move(Modifiers, DVec2),
    Release(Button, DVec2),
    /// The window has lost the pointer, so no release will come.
    Lost,
}

/// What a pointer event asks of the viewport.
pub enum PointerEffect {
    DragBegan,
    Dragged,
    DragEnded,
    Probe(DVec2),
    OpenContextMenu,
}

/// The mouse's state in the viewport: held buttons, any drag and the hovered gizmo.
#[derive(Default)]
pub struct Pointer {
    held: Vec<Button>,
    drag: Option<Drag>,
    /// The gizmo that is hovered or held.
    target: Option<Target>,
    /// Where the context menu was opened, on the background or on the ground. What it adds goes there.
    menu_point: Option<DVec3>,
}

struct Drag {
    button: Button,
    motion: Motion,
    start: DVec2,
    last: DVec2,
    is_click: bool,
    /// Whether a click adds to the selection.
    extends: bool,
}

enum Motion {
    Orbit,
    Pan,
    Look,
    Divider,
    Trackball(Trackball),
    Handle(Box<Manipulation>),
}

/// Whether a press may grab a gizmo or the selection. Any other press moves the camera.
fn is_plain(button: Button, modifiers: Modifiers) -> bool {
    button == Button::Left && !modifiers.alt && !modifiers.shift
}

impl Pointer {
    pub fn is_held(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn target(&self) -> Option<Target> {
        self.target
    }

    pub fn menu_point(&self) -> Option<DVec3> {
        self.menu_point
    }

    /// Forgets the drag once the document's gesture has gone, as after Esc.
    pub fn follow(&mut self, document: &Document) {
        if !document.is_in_gesture() && self.drag.take().is_some() {
            self.target = None;
        }
    }

    /// Where to pick before `event` is handled, if what it does depends on what is there.
    pub fn pick_position(
        &self,
        event: PointerEvent,
        document: &Document,
        context: GizmoContext,
    ) -> Option<DVec2> {
        match event {
            PointerEvent::Press(button, modifiers, at) => {
                let may_grab = is_plain(button, modifiers)
                    && !self.is_held()
                    && (document.selection().is_some() || context.tool == Tool::Probe)
                    && target_at(document, context, at).is_none();
                may_grab.then_some(at)
            }
            PointerEvent::Release(button, at) => {
                let is_click = |drag: &Drag| drag.button == button && drag.is_click;
                (button != Button::Middle && self.drag.as_ref().is_some_and(is_click)).then_some(at)
            }
            PointerEvent::Move(..) | PointerEvent::Lost => None,
        }
    }

    /// Handles an event. `hit` is what lies at its [`Self::pick_position`].
    pub fn handle(
        &mut self,
        event: PointerEvent,
        hit: Option<Hit>,
        document: &mut Document,
        context: GizmoContext,
    ) -> Result<Option<PointerEffect>> {
        Ok(match event {
            PointerEvent::Press(button, modifiers, at) => {
                self.press(button, modifiers, at, hit, document, context)
            }
            PointerEvent::Move(modifiers, at) => self.move_to(at, modifiers, document, context)?,
            PointerEvent::Release(button, at) => self.release(button, at, hit, document, context),
            PointerEvent::Lost => {
                *self = Self::default();
                document.end_gesture();
                Some(PointerEffect::DragEnded)
            }
        })
    }

    fn press(
        &mut self,
        button: Button,
        modifiers: Modifiers,
        at: DVec2,
        hit: Option<Hit>,
        document: &mut Document,
        context: GizmoContext,
    ) -> Option<PointerEffect> {
        self.held.push(button);
        if self.held.len() > 1 {
            return None;
        }
        self.target = target_at(document, context, at).filter(|_| is_plain(button, modifiers));
        if let Some(lamp) = hit.as_ref().filter(|hit| context.tool == Tool::Probe && is_lamp(hit)) {
            document.select(Some(lamp.id));
        }
        let motion = match button {
            Button::Right => Motion::Look,
            Button::Middle => Motion::Pan,
            Button::Left if modifiers.alt => Motion::Orbit,
            Button::Left if modifiers.shift => Motion::Pan,
            Button::Left => self.grab(at, hit, document, context).unwrap_or(Motion::Orbit),
        };
        document.begin_gesture();
        self.drag = Some(Drag {
            button,
            motion,
            start: at,
            last: at,
            is_click: true,
            extends: modifiers.shift || modifiers.control,
        });
        Some(PointerEffect::DragBegan)
    }

    /// The motion for a drag that starts on a gizmo or on the selection itself.
    fn grab(
        &self,
        at: DVec2,
        hit: Option<Hit>,
        document: &Document,
        context: GizmoContext,
    ) -> Option<Motion> {
        let handle = match self.target {
            Some(Target::Handle(handle)) => handle,
            Some(Target::Tip(_)) => return None,
            Some(Target::Divider) => return Some(Motion::Divider),
            None => {
                let hit = hit.filter(|hit| document.selected().members().ids.contains(&hit.id))?;
                match context.tool {
                    Tool::Turn if !is_lamp(&hit) => {
                        return Trackball::new(&hit, document, context).map(Motion::Trackball);
                    }
                    Tool::Probe if !is_lamp(&hit) => return None,
                    Tool::Turn | Tool::Move | Tool::Probe => HandleKind::MoveInView,
                    Tool::Scale => HandleKind::Scale,
                }
            }
        };
        Some(Motion::Handle(Box::new(Manipulation::new(handle, at, document, context)?)))
    }

    fn move_to(
        &mut self,
        at: DVec2,
        modifiers: Modifiers,
        document: &mut Document,
        context: GizmoContext,
    ) -> Result<Option<PointerEffect>> {
        let Some(drag) = &mut self.drag else {
            self.target = target_at(document, context, at).filter(|_| !self.is_held());
            return Ok(None);
        };
        drag.is_click &= at.distance(drag.start) < CLICK_TOLERANCE;
        if drag.is_click && drag.button == Button::Left {
            return Ok(None);
        }
        let pixels = at - std::mem::replace(&mut drag.last, at);
        let snaps = modifiers.control;
        let navigator = document.camera_mut().navigator_mut();
        match &mut drag.motion {
            Motion::Orbit => navigator.orbit(pixels),
            Motion::Look => navigator.look(pixels),
            Motion::Pan => navigator.pan(pixels, context.size.y),
            Motion::Divider => divider::move_to(at, document, context)?,
            Motion::Handle(manipulation) => manipulation.drag_to(at, snaps, document),
            Motion::Trackball(trackball) => trackball.roll(pixels, snaps, document)?,
        }
        Ok(Some(PointerEffect::Dragged))
    }

    fn release(
        &mut self,
        button: Button,
        at: DVec2,
        hit: Option<Hit>,
        document: &mut Document,
        context: GizmoContext,
    ) -> Option<PointerEffect> {
        self.held.retain(|held| *held != button);
        let drag = self.drag.take_if(|drag| drag.button == button)?;
        let target = self.target.take();
        let pose = document.camera().navigator().pose;
        let start = document.pose_before_gesture().unwrap_or(pose);
        let has_flown = start.camera.position != pose.camera.position;
        document.end_gesture();
        Some(match button {
            Button::Left if drag.is_click && drag.extends && context.tool != Tool::Probe => {
                hit.into_iter().for_each(|hit| document.toggle_selected(hit.id));
                PointerEffect::DragEnded
            }
            Button::Left if drag.is_click => click(target, at, hit, document, context.tool),
            Button::Right if drag.is_click && !has_flown => {
                // A click that moves slightly must not turn the camera.
                document.camera_mut().navigator_mut().pose = start;
                if let Some(hit) =
                    hit.as_ref().filter(|hit| !document.selected().members().ids.contains(&hit.id))
                {
                    document.select(Some(hit.id));
                }
                let screen = context.screen(document);
                let depth = document.camera().navigator().focus();
                let point = screen
                    .view
                    .ray(screen.ndc_at(at))
                    .at(hit.as_ref().map_or(depth, |hit| hit.depth));
                self.menu_point = hit
                    .is_none_or(|hit| placement::is_on_ground(document, hit.id, point))
                    .then_some(point);
                PointerEffect::OpenContextMenu
            }
            _ => PointerEffect::DragEnded,
        })
    }
}

fn is_lamp(hit: &Hit) -> bool {
    hit.part.is_none()
}

fn click(
    target: Option<Target>,
    at: DVec2,
    hit: Option<Hit>,
    document: &mut Document,
    tool: Tool,
) -> PointerEffect {
    match target {
        Some(Target::Tip(direction)) => {
            // The tip that faces the eye hides its opposite, so it turns the view round.
            let faces_eye = direction.dot(document.camera().live().front()) < -0.9999;
            let side = if faces_eye { -direction } else { direction };
            document.camera_mut().navigator_mut().look_from(side);
        }
        _ if tool == Tool::Probe && !hit.as_ref().is_some_and(is_lamp) => {
            return PointerEffect::Probe(at);
        }
        Some(Target::Handle(_)) if hit.is_none() => {}
        _ => document
            .set_selection(hit.map(|hit| selection_by_click(&hit, document)).unwrap_or_default()),
    }
    PointerEffect::DragEnded
}

/// A click selects an object. On a model that is selected already, it picks the node and the material.
fn selection_by_click(hit: &Hit, document: &Document) -> Selection {
    let model = document
        .selected_object()
        .filter(|_| document.selected().ids() == [hit.id])
        .and_then(|object| document.model_of(object));
    let Some(loaded) = model else { return Selection::of(document.scene(), &[hit.id]) };
    let mut nodes =
        loaded.model.pieces.iter().flat_map(|piece| &piece.instances).map(|instance| instance.node);
    let has_other_nodes = nodes.any(|node| node != hit.node);
    // A model that is only being looked at stays so.
    document.selected().clone().within_model(hit.node.filter(|_| has_other_nodes), hit.part)
}
