//! The `Lights` block of `lights.glsl`, as std140 lays it out.

use glam::{DMat4, DVec3, DVec4};

use super::viewpoint::Viewpoint;
use crate::frame::{
    LAMP_POINTS, MAX_SHADOW_VIEWS, OCCLUSION_AXES, ResolvedLight, ShadowProjection, ShadowView,
};
use crate::scene::MAX_LIGHTS;

const LIGHT_ROWS: usize = 7;
const SHADOW_ROWS: usize = 6;
const SKY_AXIS_ROWS: usize = 2;

/// The contents of the `Lights` uniform block, as rows of `vec4`.
pub fn pack(viewpoint: &Viewpoint) -> Vec<[f32; 4]> {
    let camera = &viewpoint.frame.camera;
    let lights = viewpoint.frame.render_scene.lights.iter();
    let mut rows: Vec<_> =
        lights.flat_map(|light| light_rows(&light.in_world(camera), camera.position)).collect();
    rows.resize(MAX_LIGHTS * LIGHT_ROWS, DVec4::ZERO);
    let mut first_layer = 0;
    for view in viewpoint.shadow_views() {
        rows.extend(shadow_rows(view, first_layer, camera.position));
        first_layer += view.layer_count();
    }
    rows.resize(MAX_LIGHTS * LIGHT_ROWS + MAX_SHADOW_VIEWS * SHADOW_ROWS, DVec4::ZERO);
    rows.extend(LAMP_POINTS.iter().map(|point| point.extend(0.0)));
    let end = rows.len() + OCCLUSION_AXES * SKY_AXIS_ROWS;
    for axis in viewpoint.occlusion.iter().flat_map(|view| &view.axes) {
        let [along, against] = axis.brightness;
        rows.extend([axis.direction.extend(axis.weight), DVec4::new(along, against, 0.0, 0.0)]);
    }
    rows.resize(end, DVec4::ZERO);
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

fn shadow_rows(view: &ShadowView, first_layer: usize, eye: DVec3) -> [DVec4; SHADOW_ROWS] {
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
        DVec4::new(view.side.into(), view.texel, first_layer as f64, view.points.into()),
        (view.origin - eye).extend(view.lamp_radius),
    ]
}
