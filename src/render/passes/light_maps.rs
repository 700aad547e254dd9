//! The maps that the lighting reads, and what makes them stale.

use std::sync::Arc;

use super::occlusion::OcclusionMaps;
use super::shadow::ShadowMaps;
use crate::frame::{Frame, Gizmos, RenderScene};
use crate::gl::Gl;
use crate::problem::Result;
use crate::render::draw_list::{DrawList, shapes_its_shadow};
use crate::render::execute::Executor;
use crate::render::viewpoint::Viewpoint;

/// A frame's shadow maps and occlusion maps, which are kept for the next frame.
#[derive(Default)]
pub struct LightMaps {
    shadows: ShadowMaps,
    occlusion: OcclusionMaps,
    /// Keeps the scene alive: the maps' views hold addresses of its meshes, which no others may
    /// take meanwhile.
    render_scene: Option<Arc<RenderScene>>,
    /// The frame that the maps were drawn for, if a custom shader shapes a shadow.
    custom_caster_frame: Option<Frame>,
}

impl LightMaps {
    /// Binds the maps and brings them up to date. Returns how many shadow views were drawn.
    /// `casters` builds the list of what blocks light.
    pub fn update<'a>(
        &mut self,
        gl: &Gl,
        executor: &mut Executor,
        viewpoint: &Viewpoint,
        casters: impl Fn() -> DrawList<'a>,
    ) -> Result<usize> {
        let frame = viewpoint.frame;
        let has_maps = !viewpoint.shadows.is_empty() || viewpoint.occlusion.is_some();
        // What a user's shader does with its uniforms cannot be told.
        let has_custom_caster = has_maps && frame.render_scene.materials().any(shapes_its_shadow);
        let custom_caster_frame =
            has_custom_caster.then(|| Frame { gizmos: Gizmos::default(), ..frame.clone() });
        if self.custom_caster_frame != custom_caster_frame {
            self.custom_caster_frame = custom_caster_frame;
            self.invalidate();
        }
        let drawn = self.shadows.update(gl, executor, viewpoint, &casters).and_then(|drawn| {
            self.occlusion.update(gl, executor, viewpoint, &casters).map(|()| drawn)
        });
        // After a failure some maps may be of the former scene, which is about to go.
        let is_new_scene = self.render_scene.as_ref() != Some(&frame.render_scene);
        if drawn.is_err() && is_new_scene {
            self.invalidate();
        }
        self.render_scene = has_maps.then(|| frame.render_scene.clone());
        drawn
    }

    fn invalidate(&mut self) {
        self.shadows.invalidate();
        self.occlusion.invalidate();
    }
}
