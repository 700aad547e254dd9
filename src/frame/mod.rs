//! From a document and a time to everything that one picture needs.

mod asset_cache;
mod assets;
mod brdf_tables;
mod budget;
mod built_shape;
mod casters;
mod cube_map;
mod custom;
mod debug_settings;
mod diagnostics;
mod environment;
mod excerpt;
mod floor;
mod framing;
mod gizmos;
mod image;
mod injected_bugs;
mod instance_batches;
mod instance_transform;
mod items;
mod lamps;
mod layers;
mod laying;
mod lights;
mod lod;
mod mesh_asset;
mod models;
mod motion;
mod occlusion;
mod opened;
mod overlays;
mod pick;
mod pose;
mod quality;
mod radiance;
mod render_scene;
mod resolved_material;
mod room;
mod screen;
mod selected;
mod shadow_cascades;
mod shadow_view;
mod shadows;
mod sky_samples;
mod solids;
mod texture_slot;
mod view;

use std::sync::Arc;

pub use assets::Assets;
pub use brdf_tables::BrdfTable;
pub use custom::{Compiled, Custom, Shader, UniformContext, UniformSource, UniformValue, compiler};
pub use debug_settings::{DebugSettings, LightFilter, LightSource, Term, ViewMode, only_light};
pub use environment::{Environment, Grading};
pub use excerpt::Element;
pub use floor::FLOOR;
pub use gizmos::{Gizmos, Grid, Mark, MeshElement, Mouse, Stroke};
pub use image::Image;
pub use injected_bugs::{Gamma, InjectedBug};
pub use instance_batches::InstanceBatch;
pub use instance_transform::{InstanceTransform, ModelInstance, ObjectBounds};
pub use items::Item;
pub use layers::Layers;
pub use lights::ResolvedLight;
pub use mesh_asset::MeshAsset;
pub use models::LoadedModel;
pub use occlusion::{OCCLUSION_AXES, OCCLUSION_MAP_SIDE, OcclusionView};
pub use opened::Opened;
pub use overlays::{Label, Layout, Overlays, VECTOR_COLORS};
pub use pick::Hit;
pub use quality::{Activity, Quality};
pub use radiance::Radiance;
pub use render_scene::RenderScene;
pub use resolved_material::{ResolvedMaterial, TextureBinding};
pub use screen::{Screen, circle};
pub use selected::Selected;
pub use shadow_view::{LAMP_POINTS, SHADOW_MAP_SIDE, ShadowFace, ShadowProjection, ShadowView};
pub use shadows::{LightShadow, MAX_SHADOW_VIEWS};
pub use solids::{Origin, Solids};
pub use texture_slot::TextureSlot;
pub use view::View;

use glam::DQuat;

use crate::scene::Camera;

/// Everything that one picture needs. It is immutable and cheap to clone, so it can go to the
/// render thread.
#[derive(Clone, PartialEq)]
pub struct Frame {
    /// The window's frames leave it to the thread that reads them to pose this: see [`Self::posed`].
    pub render_scene: Arc<RenderScene>,
    pub camera: Camera,
    /// The animation time, in seconds.
    pub time: f64,
    /// Whether the background is left out.
    pub is_transparent: bool,
    pub gizmos: Gizmos,
    pub quality: Quality,
}

impl Frame {
    /// The picture that is saved: the scene, without the editor's gizmos.
    pub fn still(render_scene: &Arc<RenderScene>, camera: Camera, time: f64) -> Self {
        let render_scene = render_scene.at(time);
        let gizmos = Gizmos { lamps: render_scene.markers, ..Gizmos::default() };
        Self { render_scene, camera, time, is_transparent: false, gizmos, quality: Quality::FULL }
    }

    /// The frame with its render scene as it stands at its time.
    pub fn posed(&self) -> Self {
        self.at_time(self.time)
    }

    /// The posed frame at another time, through the same camera.
    pub fn at_time(&self, time: f64) -> Self {
        let mut render_scene = self.render_scene.at(time);
        if let Some(isolated) = &self.gizmos.isolated {
            render_scene = Arc::new(render_scene.with_only(isolated));
        }
        Self { render_scene, time, ..self.clone() }
    }

    pub fn at_quality(&self, quality: Quality) -> Self {
        Self { quality, ..self.clone() }
    }

    /// Whether this is the frame `earlier` at another time.
    pub fn is_later(&self, earlier: &Self) -> bool {
        self.time != earlier.time && *self == Self { time: self.time, ..earlier.clone() }
    }

    /// The width of a model's points, in the pixels of this frame's resolution.
    pub fn point_size(&self) -> f32 {
        (self.render_scene.point_size * self.quality.scale() as f32).max(1.0)
    }

    fn of_batches(&self, batches: Vec<InstanceBatch>) -> Self {
        Self { render_scene: Arc::new(self.render_scene.with_batches(batches)), ..self.clone() }
    }

    /// The frame with its camera orbited round the scene's centre by `share` of a whole turn.
    pub fn orbited(&self, share: f64) -> Self {
        let mut camera = self.camera;
        let rotation = DQuat::from_rotation_y(-share * std::f64::consts::TAU);
        let offset = camera.position - self.render_scene.bounds.centre;
        camera.position += rotation * offset - offset;
        camera.yaw += share * 360.0;
        Self { camera, ..self.clone() }
    }
}
