//! The live camera beside the scene's `[camera]`: what Save writes, and where Reset Camera goes.
//!
//! | What changes the view | Saved | Undone, and asked about |
//! |---|---|---|
//! | A camera field | Yes | Yes |
//! | A drag, the wheel or a key | Yes | No |
//! | The program, to show a new object | No | No |

use std::sync::Arc;

use glam::DVec3;

use super::camera_table;
use super::navigator::{Navigator, Pose};
use crate::frame::{RenderScene, View};
use crate::mesh::BoundingSphere;
use crate::param::{AnyParam, Settings, Value, params};
use crate::problem::Result;
use crate::scene::camera::{
    self, AIMS, FAR, FOV, HEIGHT, NEAR, PROJECTION, TARGET, aims_at_target,
};
use crate::scene::{Camera, Scene};

/// The keys that leave the camera's position and aim alone.
static LENS: [&AnyParam; 5] = params![PROJECTION, FOV, HEIGHT, NEAR, FAR];

/// A document's camera: the live one that the user moves, and the one that the scene holds.
pub struct CameraRig {
    navigator: Navigator,
    scene_camera: SceneCamera,
    /// The viewport's aspect ratio, and what it shows. Together they give the automatic framing.
    aspect: f64,
    render_scene: Option<Arc<RenderScene>>,
}

#[derive(Clone, PartialEq)]
struct SceneCamera {
    /// The `[camera]` table as opened or saved, with all that was typed since. `None` frames the
    /// scene.
    table: Option<Settings>,
    /// Where Reset Camera goes. `None` frames the scene.
    home: Option<Pose>,
    /// The live camera when it was last at home. Anywhere else, it has moved.
    resting: Camera,
    automatic_move: Option<AutomaticMove>,
}

/// A move that the program made. It holds until the user moves the camera on.
#[derive(Clone, PartialEq)]
struct AutomaticMove {
    to: Camera,
    /// Where the user had moved the camera before, if at all.
    users_table: Option<Settings>,
}

/// All of the camera that Undo and Esc bring back.
#[derive(Clone, PartialEq)]
pub struct Viewpoint {
    pose: Pose,
    scene_camera: SceneCamera,
}

impl Viewpoint {
    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub fn table(&self) -> &Option<Settings> {
        &self.scene_camera.table
    }
}

impl SceneCamera {
    /// Sets the table and the home pose. `anchor` is used if the table has no `target`.
    fn set_table(&mut self, table: Option<Settings>, anchor: DVec3) {
        self.home = table.as_ref().map(|table| Pose {
            camera: Camera::new(table),
            anchor: if aims_at_target(table) { table.get(&TARGET) } else { anchor },
        });
        self.resting = self.home.map_or(self.resting, |home| home.camera);
        self.table = table;
    }
}

impl CameraRig {
    /// The camera of a scene without a `[camera]` table.
    pub(super) fn new(aspect: f64) -> Self {
        let navigator = Navigator::default();
        let resting = navigator.pose.camera;
        let scene_camera = SceneCamera { table: None, home: None, resting, automatic_move: None };
        Self { navigator, scene_camera, aspect, render_scene: None }
    }

    /// The camera that the viewport looks through.
    pub fn live(&self) -> Camera {
        self.navigator.pose.camera
    }

    pub fn navigator(&self) -> &Navigator {
        &self.navigator
    }

    pub fn navigator_mut(&mut self) -> &mut Navigator {
        &mut self.navigator
    }

    /// Follows the viewport's shape. A view that was framed automatically is framed anew.
    pub fn set_aspect(&mut self, aspect: f64) {
        let is_framed = self.is_framed();
        self.aspect = aspect;
        if is_framed {
            self.reset();
        }
    }

    pub(super) fn set_render_scene(&mut self, render_scene: Arc<RenderScene>) {
        self.navigator.scene_radius = render_scene.bounds.radius;
        self.render_scene = Some(render_scene);
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        Viewpoint { pose: self.navigator.pose, scene_camera: self.scene_camera.clone() }
    }

    pub(super) fn restore(&mut self, Viewpoint { pose, scene_camera }: Viewpoint) {
        self.navigator.pose = pose;
        self.scene_camera = scene_camera;
    }

    /// The `[camera]` table as it was opened or saved, with all that was typed since.
    pub fn table(&self) -> &Option<Settings> {
        &self.scene_camera.table
    }

    pub(super) fn set_table(&mut self, table: Option<Settings>) {
        self.scene_camera.set_table(table, self.navigator.pose.anchor);
    }

    /// Whether the view differs from the scene's camera, whoever moved it.
    pub fn has_moved(&self) -> bool {
        self.live() != self.scene_camera.resting
    }

    /// The table that gives the view on screen, for pictures and exports.
    pub fn table_on_screen(&self) -> Option<Settings> {
        let table = self.table().clone();
        if !self.has_moved() {
            return table;
        }
        Some(camera_table::updated(&self.navigator, table.unwrap_or_default()))
    }

    /// The table with the user's changes, and none of the program's.
    pub fn table_to_save(&self) -> Option<Settings> {
        match self.automatic_move() {
            Some(automatic) => automatic.users_table.clone().or(self.table().clone()),
            None => self.table_on_screen(),
        }
    }

    /// The values for the camera's fields: those that differ from their defaults, and then all.
    pub fn field_values(&self, view: Option<View>) -> (Settings, Settings) {
        camera_table::field_values(&self.navigator, view)
    }

    fn automatic_move(&self) -> Option<&AutomaticMove> {
        self.scene_camera.automatic_move.as_ref().filter(|automatic| automatic.to == self.live())
    }

    /// Frames `bounds` as a move of the program's, which a save leaves out.
    fn frame_automatically(&mut self, bounds: BoundingSphere) {
        let aspect = self.aspect;
        self.move_automatically(|navigator| navigator.frame(bounds, aspect));
    }

    /// Goes where the camera's tracks say, as a move of the program's.
    pub(super) fn follow_track(&mut self, table: &Settings) {
        let anchor =
            if aims_at_target(table) { table.get(&TARGET) } else { self.navigator.pose.anchor };
        self.move_automatically(|navigator| {
            navigator.pose = Pose { camera: Camera::new(table), anchor }
        });
    }

    fn move_automatically(&mut self, change: impl FnOnce(&mut Navigator)) {
        let users_table = self.table_to_save().filter(|table| Some(table) != self.table().as_ref());
        change(&mut self.navigator);
        self.scene_camera.automatic_move = Some(AutomaticMove { to: self.live(), users_table });
    }

    /// Shows an object that has been added or moved. An untouched automatic framing stays one. With
    /// `is_kept`, a save takes that view.
    pub(super) fn show_new_object(&mut self, bounds: Option<BoundingSphere>, is_kept: bool) {
        if self.table().is_none() && !self.has_moved() {
            self.reset();
        } else if let Some(bounds) = bounds {
            self.frame_automatically(bounds);
            self.scene_camera.automatic_move.take_if(|_| is_kept);
        }
    }

    /// Frames the `scene` together with an object that is being `added`, if that would be cut off.
    /// With `is_kept`, a save takes that view, since a new scene has no camera of the user's to protect.
    pub(super) fn bring_into_view(
        &mut self,
        added: BoundingSphere,
        scene: BoundingSphere,
        is_kept: bool,
    ) {
        let view = self.view();
        let extents = [view.camera.right(), view.camera.up()].map(|axis| axis * added.radius * 0.6);
        let is_in_view =
            |point| view.project(point).is_some_and(|point| point.abs().max_element() <= 1.0);
        let fits = |extent| is_in_view(added.centre + extent) && is_in_view(added.centre - extent);
        if !extents.into_iter().all(fits) {
            self.frame_automatically(scene.with(added));
            self.scene_camera.automatic_move.take_if(|_| is_kept);
        }
    }

    /// The live camera's view, without fitted near and far planes.
    pub(super) fn view(&self) -> View {
        View::unfitted(self.live(), self.aspect)
    }

    /// Takes a value from one of the camera's fields. `None` is the default.
    pub fn set_key(&mut self, param: &AnyParam, value: Option<Value>) -> Result<()> {
        // A new lens is no reason to save the position that the program chose.
        let keeps_position = self.automatic_move().is_some() && LENS.contains(&param);
        let kept = self.table_to_save().filter(|_| keeps_position);
        let before = self.navigator.pose;
        camera_table::apply_key(&mut self.navigator, param, value.clone())?;
        let Pose { camera, anchor } = self.navigator.pose;
        if self.navigator.pose == before {
            return Ok(());
        }
        let automatic_move =
            kept.is_some().then_some(AutomaticMove { to: camera, users_table: None });
        let mut table = kept.unwrap_or_else(|| {
            camera_table::updated(&self.navigator, self.table().clone().unwrap_or_default())
        });
        // The table keeps its way of aiming, and every digit that was typed.
        let is_other_aim = AIMS[usize::from(!aims_at_target(&table))].contains(&param);
        match value {
            Some(value) if !is_other_aim => table.set_value(param, value),
            None if LENS.contains(&param) => table.unset(param),
            _ => {}
        }
        if let Err(problem) = camera::check(&table) {
            self.navigator.pose = before;
            return Err(problem.into());
        }
        self.scene_camera.set_table(Some(table), anchor);
        if automatic_move.is_none() {
            self.scene_camera.resting = camera;
        }
        self.scene_camera.automatic_move = automatic_move;
        Ok(())
    }

    /// Looks through one of the cameras that the models bring, or with `None` frames the scene.
    pub fn look_through(&mut self, index: Option<usize>, scene: &Scene, time: f64) {
        let Some(render_scene) = &self.render_scene else { return };
        let chosen =
            index.and_then(|index| render_scene.model_cameras(scene, time).into_iter().nth(index));
        let camera = chosen
            .map_or_else(|| render_scene.framing(self.aspect), |(_, table)| Camera::new(&table));
        self.navigator.pose = Pose { camera, anchor: render_scene.bounds.centre };
    }

    fn home_pose(&self) -> Option<Pose> {
        self.scene_camera.home.or_else(|| {
            let render_scene = self.render_scene.as_ref()?;
            Some(Pose {
                camera: render_scene.framing(self.aspect),
                anchor: render_scene.bounds.centre,
            })
        })
    }

    /// Whether the scene has no `[camera]` and the view is still the automatic framing.
    pub fn is_framed(&self) -> bool {
        self.scene_camera.home.is_none() && self.home_pose() == Some(self.navigator.pose)
    }

    /// Goes to the scene's camera, or frames the scene if it has none.
    pub fn reset(&mut self) {
        self.navigator.pose = self.home_pose().unwrap_or(self.navigator.pose);
        self.scene_camera.resting = self.live();
        self.scene_camera.automatic_move = None;
    }
}
