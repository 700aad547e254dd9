//! The `Lights` block of `lights.glsl`, as std140 lays it out.

use glam::{DMat4, DVec3, DVec4};

use super::viewpoint::Viewpoint;
use crate::frame::{ResolvedLight, ShadowProjection, ShadowView};
use crate::scene::{MAX_LIGHTS, MAX_SHADOWS};

const LIGHT_ROWS: usize = 7;
const SHADOW_ROWS: usize = 5;

/// The contents of the `Lights` uniform block, as rows of `vec4`.
pub fn pack(viewpoint: &Viewpoint) -> Vec<[f32; 4]> {
    let camera = &viewpoint.frame.camera;
    let lights = viewpoint.frame.render_scene.lights.iter();
    let mut rows: Vec<_> =
        lights.flat_map(|light| light_rows(&light.in_world(camera), camera.position)).collect();
    rows.resize(MAX_LIGHTS * LIGHT_ROWS, DVec4::ZERO);
    rows.extend(viewpoint.shadows.iter().flat_map(|view| shadow_rows(view, camera.position)));
    rows.resize(MAX_LIGHTS * LIGHT_ROWS + MAX_SHADOWS * SHADOW_ROWS, DVec4::ZERO);
    rows.iter().map(|row| row.as_vec4().into()).collect()
}

fn light_rows(light: &ResolvedLight, eye: DVec3) -> [DVec4; LIGHT_ROWS] {
    // A hard edge is a soft one too narrow to see.
    let cone_scale = 1.0 / (light.inner.cos() - light.outer.cos()).max(1e-12);
    [
        (light.position - eye).extend(0.0),
        light.direction.extend(light.outer.cos()),
        light.energy.extend(0.0),
        light.ambient.extend(cone_scale),
        light.diffuse.extend(light.has_squared_cone.into()),
        light.specular.extend(0.0),
        light.attenuation.extend(light.range.map_or(0.0, |range| range.recip().min(1e30))),
    ]
}

fn shadow_rows(view: &ShadowView, eye: DVec3) -> [DVec4; SHADOW_ROWS] {
    let half = DVec3::new(view.side.into(), view.side.into(), 1.0) / 2.0;
    let shift = if view.spread == ShadowProjection::Cube { DVec3::ZERO } else { eye - view.origin };
    let map = DMat4::from_translation(half)
        * DMat4::from_scale(half)
        * view.projection
        * DMat4::from_translation(shift);
    [
        map.x_axis,
        map.y_axis,
        map.z_axis,
        map.w_axis,
        DVec4::new(view.side.into(), view.texel, 0.0, 0.0),
    ]
}
