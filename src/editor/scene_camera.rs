//! The scene's `[camera]` while the view moves: what Save writes, and where Reset Camera goes.
//!
//! | What changes the view | Saved | Undone, and asked about |
//! |---|---|---|
//! | A camera field | Yes | Yes |
//! | A drag, the wheel or a key | Yes | No |
//! | The program, to show a new object | No | No |

use super::Editor;
use super::navigator::Pose;
use crate::mesh::BoundingSphere;
use crate::param::{AnyParam, Settings, Value, params};
use crate::problem::Result;
use crate::scene::Camera;
use crate::scene::camera::{AIMS, FAR, FOV, HEIGHT, NEAR, PROJECTION, TARGET, aims_at_target};

/// The keys that leave the camera's position and aim alone.
static LENS: [&AnyParam; 5] = params![PROJECTION, FOV, HEIGHT, NEAR, FAR];

/// The camera of the open scene, as opposed to the live one of the [`super::Navigator`].
#[derive(Clone, PartialEq)]
pub struct SceneCamera {
    /// The `[camera]` table as opened or saved, with all that was typed since. `None` frames the
    /// scene.
    table: Option<Settings>,
    /// Where Reset Camera goes. `None` frames the scene.
    home: Option<Pose>,
    /// The live camera when it was last at home. Anywhere else, it has moved.
    resting: Camera,
    unasked_move: Option<UnaskedMove>,
}

/// A move that the program made. It holds until the user moves the camera on.
#[derive(Clone, PartialEq)]
struct UnaskedMove {
    to: Camera,
    /// Where the user had moved the camera before, if at all.
    users_table: Option<Settings>,
}

/// All of the camera that Undo and Esc bring back.
#[derive(Clone, PartialEq)]
pub struct Viewpoint {
    pub pose: Pose,
    pub scene_camera: SceneCamera,
}

impl SceneCamera {
    /// The state for a scene without a `[camera]`, with the live camera at `resting`.
    pub fn new(resting: Camera) -> Self {
        Self { table: None, home: None, resting, unasked_move: None }
    }

    /// The `[camera]` table as it was opened or saved, with all that was typed since.
    pub fn table(&self) -> &Option<Settings> {
        &self.table
    }

    /// Sets the table and the home pose. `anchor` is used if the table has no `target`.
    fn set_table(&mut self, table: Option<Settings>, anchor: glam::DVec3) {
        self.home = table.as_ref().map(|table| Pose {
            camera: Camera::new(table),
            anchor: if aims_at_target(table) { table.get(&TARGET) } else { anchor },
        });
        self.resting = self.home.map_or(self.resting, |home| home.camera);
        self.table = table;
    }
}

impl Editor {
    pub(super) fn viewpoint(&self) -> Viewpoint {
        Viewpoint { pose: self.navigator.pose, scene_camera: self.scene_camera.clone() }
    }

    pub(super) fn restore_viewpoint(&mut self, Viewpoint { pose, scene_camera }: Viewpoint) {
        (self.navigator.pose, self.scene_camera) = (pose, scene_camera);
    }

    /// Whether the view differs from the scene's camera, whoever moved it.
    pub(super) fn has_camera_moved(&self) -> bool {
        self.navigator.pose.camera != self.scene_camera.resting
    }

    /// The table that gives the view on screen, for pictures and exports.
    pub(super) fn camera_on_screen(&self) -> Option<Settings> {
        let table = self.scene_camera.table.clone();
        if !self.has_camera_moved() {
            return table;
        }
        Some(self.updated_camera_table(table.unwrap_or_default()))
    }

    /// The table with the user's changes, and none of the program's.
    pub(super) fn camera_to_save(&self) -> Option<Settings> {
        match self.unasked_move() {
            Some(unasked) => unasked.users_table.clone().or(self.scene_camera.table.clone()),
            None => self.camera_on_screen(),
        }
    }

    fn unasked_move(&self) -> Option<&UnaskedMove> {
        let unasked = self.scene_camera.unasked_move.as_ref();
        unasked.filter(|unasked| unasked.to == self.navigator.pose.camera)
    }

    /// Frames `bounds` as a move of the program's, which a save leaves out.
    pub(super) fn frame_unasked(&mut self, bounds: BoundingSphere) {
        let users_table =
            self.camera_to_save().filter(|table| Some(table) != self.scene_camera.table.as_ref());
        self.navigator.frame(bounds, self.aspect());
        self.scene_camera.unasked_move =
            Some(UnaskedMove { to: self.navigator.pose.camera, users_table });
    }

    /// Takes a value from one of the camera's fields. `None` is the default.
    pub(super) fn set_camera(&mut self, param: &AnyParam, value: Option<Value>) -> Result<()> {
        // A new lens is no reason to save the place that the program chose.
        let keeps_place = self.unasked_move().is_some() && LENS.contains(&param);
        let kept = self.camera_to_save().filter(|_| keeps_place);
        let before = self.navigator.pose;
        self.apply_camera_key(param, value.clone())?;
        let Pose { camera, anchor } = self.navigator.pose;
        if self.navigator.pose == before {
            return Ok(());
        }
        let unasked_move = kept.is_some().then_some(UnaskedMove { to: camera, users_table: None });
        let mut table = kept.unwrap_or_else(|| {
            self.updated_camera_table(self.scene_camera.table.clone().unwrap_or_default())
        });
        // The table keeps its way of aiming, and every digit that was typed.
        let is_other_aim = AIMS[usize::from(!aims_at_target(&table))].contains(&param);
        match value {
            Some(value) if !is_other_aim => table.set_value(param, value),
            None if LENS.contains(&param) => table.unset(param),
            _ => {}
        }
        if let Err(conflict) = crate::scene::camera::check(&table) {
            self.navigator.pose = before;
            return Err(conflict.into());
        }
        self.scene_camera.set_table(Some(table), anchor);
        if unasked_move.is_none() {
            self.scene_camera.resting = camera;
        }
        self.scene_camera.unasked_move = unasked_move;
        Ok(())
    }

    /// Takes the document's `[camera]` after an open, save or reload. `goes_there` also moves the
    /// view to it.
    pub(super) fn take_camera_of_document(&mut self, goes_there: bool) {
        self.scene_camera.set_table(self.document.camera.clone(), self.navigator.pose.anchor);
        if goes_there {
            self.reset_camera();
        }
    }

    fn home_pose(&self) -> Option<Pose> {
        let framing = || {
            self.render_scene().map(|render_scene| Pose {
                camera: render_scene.framing(self.aspect()),
                anchor: render_scene.bounds.centre,
            })
        };
        self.scene_camera.home.or_else(framing)
    }

    /// Whether the scene has no `[camera]` and the view is still the automatic framing.
    pub(super) fn is_framed(&self) -> bool {
        self.scene_camera.home.is_none() && self.home_pose() == Some(self.navigator.pose)
    }

    pub fn reset_camera(&mut self) {
        self.navigator.pose = self.home_pose().unwrap_or(self.navigator.pose);
        self.scene_camera.resting = self.navigator.pose.camera;
        self.scene_camera.unasked_move = None;
    }
}
