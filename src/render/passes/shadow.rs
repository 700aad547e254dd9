//! Shadow maps, each cached until something in it moves.

use std::cell::LazyCell;
use std::sync::Arc;

use crate::frame::{Frame, Gizmos, RenderScene, SHADOW_MAP_SIDE, ShadowView};
use crate::gl::{DepthLayers, Gl, State};
use crate::problem::Result;
use crate::render::draw_list::{DrawCall, DrawList, Output, list_batches, shapes_its_shadow};
use crate::render::execute::Executor;
use crate::render::material::interface::SceneTexture;
use crate::render::viewpoint::Viewpoint;

/// The shadow casters. Both sides of a surface block light, and so does what lies before the map's
/// near plane.
pub fn list(render_scene: &RenderScene) -> DrawList<'_> {
    list_batches(render_scene.batches.iter().filter(|batch| batch.casts_shadows()), |part| {
        let state = State::OPAQUE.depth_clamped();
        Some(DrawCall { state, ..DrawCall::new(render_scene, part, Output::Depth) })
    })
}

/// The shadow maps of a scene's lights, as the layers of one depth texture array.
#[derive(Default)]
pub struct ShadowMaps {
    layers: Option<DepthLayers>,
    /// The view that each layer holds.
    drawn: Vec<Option<ShadowView>>,
    /// Keeps the scene alive: the views hold addresses of its meshes, which no others may take
    /// meanwhile.
    render_scene: Option<Arc<RenderScene>>,
    /// The frame that the maps were drawn for, if a custom shader casts a shadow.
    custom_caster_frame: Option<Frame>,
}

impl ShadowMaps {
    /// Binds the maps and brings them up to date. Returns how many were drawn. The list of `casters`
    /// is built only if it is needed, and then serves every map.
    pub fn update<'a>(
        &mut self,
        gl: &Gl,
        executor: &mut Executor,
        viewpoint: &Viewpoint,
        casters: impl FnOnce() -> DrawList<'a>,
    ) -> Result<usize> {
        let frame = viewpoint.frame;
        let count = viewpoint.shadows.len();
        if count != self.drawn.len() {
            *self = Self::default();
            self.layers =
                (count > 0).then(|| DepthLayers::new(gl, SHADOW_MAP_SIDE, count)).transpose()?;
            self.drawn = vec![None; count];
        }
        let Some(layers) = &self.layers else { return Ok(0) };
        layers.bind(executor.binder.reserve(SceneTexture::ShadowMaps));
        let casters = LazyCell::new(casters);
        // What a user's shader does with its uniforms cannot be told.
        let has_custom_caster = frame.render_scene.materials().any(shapes_its_shadow)
            && casters
                .iter()
                .flat_map(|batch| &batch.calls)
                .any(|call| call.custom_shader().is_some());
        let custom_caster_frame =
            has_custom_caster.then(|| Frame { gizmos: Gizmos::default(), ..frame.clone() });
        if std::mem::replace(&mut self.custom_caster_frame, custom_caster_frame)
            != self.custom_caster_frame
        {
            self.drawn.fill(None);
        }
        let mut redrawn = 0;
        for (layer, (view, drawn)) in viewpoint.shadows.iter().zip(&mut self.drawn).enumerate() {
            drawn.take_if(|old| old != view);
            if drawn.is_none() {
                for (corner, clip_from_eye) in view.faces() {
                    layers.begin(layer, corner, view.side);
                    let from_light = Viewpoint { eye: view.origin, clip_from_eye, ..*viewpoint };
                    executor.execute(&from_light, &casters)?;
                }
                *drawn = Some(view.clone());
                redrawn += 1;
            }
        }
        self.render_scene = Some(frame.render_scene.clone());
        Ok(redrawn)
    }
}
