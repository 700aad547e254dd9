//! Chooses the shadow maps of each light: one that is fitted to all the objects, and finer cascades
//! where the camera would see its texels.

use super::casters::Casters;
use super::shadow_cascades::cascades;
use super::shadow_view::{LAMP_POINTS, MIN_LAMP_POINTS, ShadowFitter};
use super::{Frame, ResolvedLight, ShadowView, View};
use crate::mesh::BoundingSphere;
use crate::scene::MAX_SHADOWS;
use crate::scene::light::LightKind;

/// The most shadow views of all lights together.
pub const MAX_SHADOW_VIEWS: usize = 2 * MAX_SHADOWS;
/// The most cascades that a light has beside its map of all the objects.
const MAX_CASCADES: usize = 3;
/// The layers that one view of each lamp with a size takes, over all those lamps.
const PENUMBRA_LAYERS: u32 = 8;

/// How a light's shadow maps are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShadowFilter {
    /// One bilinear tap.
    Bilinear,
    /// PCF over 3 × 3 texels.
    Narrow,
    /// PCF over 5 × 5 texels, which takes over twice as long and hides the steps of a coarse map.
    Wide,
    /// One bilinear tap in the map of each point of the lamp.
    Penumbra,
}

/// The shadow maps of one light.
pub struct LightShadow {
    /// The finest view first. The last has all the casters, and does not depend on the camera.
    pub views: Vec<ShadowView>,
    pub filter: ShadowFilter,
}

impl LightShadow {
    /// The view that has all the casters.
    pub fn whole(&self) -> &ShadowView {
        &self.views[self.views.len() - 1]
    }
}

impl Frame {
    /// The maps of each light that casts shadows. These are the last of the render scene's lights.
    pub fn light_shadows(&self, view: &View) -> Vec<LightShadow> {
        let lights = self.render_scene.shadow_lights();
        let soft_count = lights.clone().filter(|light| light.has_penumbra()).count().max(1);
        let max_cascades = (MAX_SHADOW_VIEWS / lights.clone().count().max(1) - 1).min(MAX_CASCADES);
        let shadow = |light: &ResolvedLight| {
            let mut light = light.in_world(&self.camera);
            let filter = self.shadow_filter(&light);
            let has_penumbra = filter == ShadowFilter::Penumbra;
            if !has_penumbra {
                light.radius = 0.0;
            }
            let casters = Casters::new(self, |bounds| reaches(&light, bounds));
            let (max_layers, max_points) = if self.quality.is_draft() {
                (1, MIN_LAMP_POINTS)
            } else {
                (PENUMBRA_LAYERS / soft_count as u32, LAMP_POINTS.len() as u32)
            };
            let fitter = ShadowFitter {
                light: &light,
                max_side: self.render_scene.shadow_side,
                max_layers,
                points: MIN_LAMP_POINTS..=max_points,
                content: casters.content,
            };
            let spheres = casters.spheres();
            let whole = fitter.fit(&spheres, &spheres);
            // The shader takes the finest view for each point, so all need the same points.
            let fitter = ShadowFitter { points: whole.points..=whole.points, ..fitter };
            let count = if has_penumbra { max_cascades.min(2) } else { max_cascades };
            let mut views = cascades(&fitter, &casters, &whole, view, count);
            views.push(whole);
            LightShadow { views, filter }
        };
        lights.map(shadow).collect()
    }

    fn shadow_filter(&self, light: &ResolvedLight) -> ShadowFilter {
        if !self.quality.has_soft_lighting() {
            ShadowFilter::Bilinear
        } else if light.has_penumbra() {
            ShadowFilter::Penumbra
        } else if light.softness > 1.0 {
            ShadowFilter::Wide
        } else {
            ShadowFilter::Narrow
        }
    }
}

fn reaches(light: &ResolvedLight, sphere: BoundingSphere) -> bool {
    let offset = sphere.centre - light.position;
    let radius = sphere.radius + light.radius;
    light.kind != LightKind::Spot
        || offset.length() <= radius
        || offset.angle_between(light.direction) <= light.outer + (radius / offset.length()).asin()
}
