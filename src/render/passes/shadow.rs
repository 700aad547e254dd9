//! Shadow maps, each cached until something in it moves.

use crate::frame::{RenderScene, SHADOW_MAP_SIDE, ShadowFace, ShadowView};
use crate::gl::{DepthLayers, Gl, State};
use crate::problem::Result;
use crate::render::draw_list::{DrawCall, DrawList, Output, list_batches};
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

/// The shadow maps of a scene's lights, in the layers of one depth texture array.
#[derive(Default)]
pub struct ShadowMaps {
    layers: Option<DepthLayers>,
    /// For each layer, the view whose maps start there.
    drawn: Vec<Option<ShadowView>>,
}

impl ShadowMaps {
    /// Has all maps drawn again.
    pub fn invalidate(&mut self) {
        self.drawn.fill(None);
    }

    /// Binds the maps and brings them up to date. Returns how many views were drawn. The list of
    /// `casters` is built only if it is needed, and then serves every map.
    pub fn update<'a>(
        &mut self,
        gl: &Gl,
        executor: &mut Executor,
        viewpoint: &Viewpoint,
        casters: impl FnOnce() -> DrawList<'a>,
    ) -> Result<usize> {
        let count: usize = viewpoint.shadow_views().map(ShadowView::layer_count).sum();
        // Cascades come and go as the camera moves, so some spare layers stay.
        if !(count..=4 * count).contains(&self.drawn.len()) {
            *self = Self::default();
            self.layers =
                (count > 0).then(|| DepthLayers::new(gl, SHADOW_MAP_SIDE, count)).transpose()?;
            self.drawn = vec![None; count];
        }
        let Some(layers) = &self.layers else { return Ok(0) };
        layers.bind(executor.binder.reserve(SceneTexture::ShadowMaps));
        let casters = std::cell::LazyCell::new(casters);
        let mut redrawn = 0;
        let mut first = 0;
        for view in viewpoint.shadow_views() {
            let end = first + view.layer_count();
            if self.drawn[first].as_ref() != Some(view) {
                self.drawn[first..end].fill(None);
                for ShadowFace { layer, corner, eye, clip_from_eye } in view.faces() {
                    layers.begin(first + layer, corner, view.side);
                    executor.execute(&Viewpoint { eye, clip_from_eye, ..*viewpoint }, &casters)?;
                }
                self.drawn[first] = Some(view.clone());
                redrawn += 1;
            }
            first = end;
        }
        // A spare layer's view may have reached into the layers in use, or been overwritten.
        self.drawn[count..].fill(None);
        Ok(redrawn)
    }
}
