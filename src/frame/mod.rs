//! From a document and a time to everything that one picture needs.

mod assets;
mod budget;
mod custom;
mod excerpt;
mod faults;
mod flaws;
mod floor;
mod framing;
mod groups;
mod helpers;
mod image;
mod items;
mod lamps;
mod lights;
mod models;
mod opened;
mod overlays;
mod pick;
mod placement;
mod radiance;
mod shadows;
mod shelf;
mod simplified;
mod solid;
mod stage;
mod study;
mod surface;
mod surroundings;
mod view;

use std::sync::Arc;

pub use assets::Assets;
pub use custom::{Compiled, Custom, Datum, Feed, Shader, Supply, compiler};
pub use excerpt::Element;
pub use flaws::{Flaw, Gamma};
pub use floor::FLOOR;
pub use groups::Group;
pub use helpers::{Grid, Helpers, Stroke};
pub use image::Image;
pub use items::Item;
pub use lights::StagedLight;
pub use models::LoadedModel;
pub use opened::Opened;
pub use overlays::{Layout, Overlays};
pub use pick::Hit;
pub use placement::{Body, Placement};
pub use radiance::Radiance;
pub use shadows::{SHADOW_MAP_SIDE, ShadowView, Spread};
pub use simplified::Pace;
pub use solid::Solid;
pub use stage::Stage;
pub use study::{Kept, Look, Source, Study, Term, only_light};
pub use surface::{Alpha, Map, Slot, Surface};
pub use surroundings::{Environment, Grading, ToneMap};
pub use view::View;

use glam::DQuat;

use crate::scene::Camera;

/// One picture. It is immutable and cheap to clone, so it can go to the render thread.
#[derive(Clone, PartialEq)]
pub struct Frame {
    pub stage: Arc<Stage>,
    pub camera: Camera,
    /// Seconds of spin.
    pub time: f64,
    /// Leaves the background out.
    pub is_transparent: bool,
    pub helpers: Helpers,
}

impl Frame {
    /// The picture that is saved: the scene, without the editor's helpers.
    pub fn still(stage: Arc<Stage>, camera: Camera, time: f64) -> Self {
        let helpers = Helpers { lamps: stage.markers, ..Helpers::default() };
        Self { stage, camera, time, is_transparent: false, helpers }
    }

    fn of_groups(&self, groups: Vec<Group>) -> Self {
        Self { stage: Arc::new(self.stage.with_groups(groups)), ..self.clone() }
    }

    /// With the camera gone round the scene's centre by a share of a whole turn.
    pub fn orbited(&self, share: f64) -> Self {
        let (mut camera, turn) =
            (self.camera, DQuat::from_rotation_y(-share * std::f64::consts::TAU));
        let offset = camera.position - self.stage.bounds.centre;
        camera.position += turn * offset - offset;
        camera.yaw += share * 360.0;
        Self { camera, ..self.clone() }
    }
}
