//! The point of a mesh that a pixel shows, and its way to the screen.

use glam::{DMat4, DVec2, DVec3, DVec4};

use crate::frame::View;
use crate::render::Reading;

/// The point of a mesh that a pixel shows, in each space from the model to the screen.
pub struct SurfacePoint {
    pub vertices: Vec<u32>,
    /// The shading normal in world space, flipped on a back face. Points and lines may have none.
    pub normal: Option<DVec3>,
    /// The world-space normal before any normal map is applied.
    pub mesh_normal: Option<DVec3>,
    pub uv: Option<DVec2>,
    pub to_eye: DVec3,
    pub in_model: DVec3,
    pub in_world: DVec3,
    pub in_view: DVec3,
    pub in_clip: DVec4,
    pub in_ndc: DVec3,
    /// The position as `gl_FragCoord` has it: from the bottom left, with the depth from 0 to 1.
    pub on_screen: DVec3,
    /// The model, view and projection matrices.
    pub matrices: [DMat4; 3],
}

impl SurfacePoint {
    pub fn of(reading: &Reading) -> Option<Self> {
        let Reading { frame, view, size, pixel, .. } = reading;
        let fragment = reading.fragment.as_ref()?;
        let camera = view.camera;
        let element = &fragment.element;
        let ray = view.ray(View::point_of_pixel(*pixel, *size));
        let mesh = &element.mesh_asset.mesh;
        let matrix = element.instance.matrix();
        let vertices = element.vertices();
        let world_position =
            |at: &u32| matrix.transform_point3(mesh.positions[*at as usize].as_dvec3());
        let corners: Vec<_> = vertices.iter().map(world_position).collect();
        let weights = barycentric_weights(&corners, ray.at(fragment.depth), ray.direction);
        let interpolate = |attribute: &dyn Fn(usize) -> Option<DVec3>| -> Option<DVec3> {
            vertices
                .iter()
                .zip(&weights)
                .map(|(at, weight)| Some(attribute(*at as usize)? * *weight))
                .sum()
        };

        let in_model = interpolate(&|at| Some(mesh.positions[at].as_dvec3()))?;
        let in_world = matrix.transform_point3(in_model);
        let in_view = camera.world_from_view().inverse() * (in_world - camera.position);
        let in_clip = view.projection() * in_view.extend(1.0);
        let in_ndc = in_clip.truncate() / in_clip.w;
        let side = if fragment.is_front { 1.0 } else { -1.0 };
        let normal_in_model = if mesh.is_flat_shaded {
            Some(mesh.face_normal(mesh.triangles[element.index]).as_dvec3())
        } else {
            interpolate(&|at| Some(mesh.normals.get(at)?.as_dvec3()))
        };
        let mesh_normal = normal_in_model.and_then(|normal| {
            (frame.render_scene.normal_matrix(matrix.matrix3) * normal * side).try_normalize()
        });
        Some(Self {
            normal: Some(fragment.normal).filter(|normal| *normal != DVec3::ZERO).or(mesh_normal),
            mesh_normal,
            uv: interpolate(&|at| Some(mesh.uvs.get(at)?.as_dvec2().extend(0.0)))
                .map(DVec3::truncate),
            to_eye: -ray.direction.normalize(),
            in_model,
            in_world,
            in_view,
            in_clip,
            in_ndc,
            on_screen: (in_ndc + 1.0) / 2.0 * size.as_dvec2().extend(1.0),
            matrices: [matrix.into(), view.view_from_world(), view.projection()],
            vertices,
        })
    }
}

/// The barycentric weights of `corners`, where the line of sight through `point` meets their
/// primitive.
fn barycentric_weights(corners: &[DVec3], point: DVec3, sight: DVec3) -> Vec<f64> {
    match *corners {
        [a, b, c] => {
            let areas = [(b, c), (c, a), (a, b)]
                .map(|(from, to)| (from - point).cross(to - point).dot(sight));
            // The edge of a wireframe may cover a pixel whose middle is outside.
            let all: f64 = areas.iter().sum();
            let shares = areas.map(|area| if all == 0.0 { 1.0 } else { (area / all).max(0.0) });
            shares.iter().map(|share| share / shares.iter().sum::<f64>()).collect()
        }
        [from, to] => {
            let share =
                (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
            vec![1.0 - share.clamp(0.0, 1.0), share.clamp(0.0, 1.0)]
        }
        _ => vec![1.0],
    }
}
