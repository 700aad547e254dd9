//! Where an object's triangles lie in its texture, in a corner of the picture.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, DVec2, Vec2, Vec3, dvec2};

use crate::frame::{Frame, MeshAsset, ResolvedMaterial, Stroke, TextureBinding, TextureSlot};
use crate::scene::material::Sampling;

/// The shares of the picture's width and height that it has room in.
const ROOM: DVec2 = dvec2(0.45, 0.55);
/// From the left and the bottom, in pixels. It leaves room for the window's buttons.
const INSET: DVec2 = dvec2(12.0, 52.0);
/// About so many vertices are looked at to find the extent.
const SAMPLES: usize = 20_000;

/// Some runs of a mesh that wear the texture, with how it lies on them.
type Unwrapped = (Arc<MeshAsset>, Vec<Range<usize>>, Sampling);

pub struct Layout {
    /// Its UVs from 0 to 1 cover the panel.
    pub texture: ResolvedMaterial,
    pub meshes: Vec<Unwrapped>,
    /// Of the lines, which would hide the texture where they lie close.
    pub opacity: f32,
    /// From a place in the texture.
    pub clip_from_uv: DMat4,
    /// The top left and the bottom right, in pixels.
    corners: [DVec2; 2],
}

fn first_map(surface: &ResolvedMaterial) -> Option<&TextureBinding> {
    surface.maps.iter().flatten().next()
}

impl Layout {
    /// Of the selection, or else of the first object with a map, or with UVs.
    pub(super) fn new(frame: &Frame, size: DVec2) -> Option<Self> {
        let batches =
            frame.render_scene.batches.iter().filter(|own| !own.mesh_asset.mesh.uvs.is_empty());
        let draws = batches.flat_map(|batch| batch.draws.iter().map(move |draw| (batch, draw)));
        let is_selected = |batch: &crate::frame::InstanceBatch| {
            batch.instances.iter().any(|(id, _)| Some(*id) == frame.gizmos.outlined)
        };
        let (chosen, (surface, _)) = (draws.clone())
            .min_by_key(|(batch, (own, _))| (!is_selected(batch), !own.has_maps()))?;
        let image = |own: &ResolvedMaterial| first_map(own).map(|map| Arc::as_ptr(&map.image));
        let meshes: Vec<_> = draws
            .filter(|(batch, (own, _))| {
                batch.instances[0].0 == chosen.instances[0].0 && image(own) == image(surface)
            })
            .map(|(batch, (own, runs))| {
                let sampling = first_map(own).map(|map| map.sampling).unwrap_or_default();
                (batch.mesh_asset.clone(), runs.clone(), sampling)
            })
            .collect();

        let (low, high) = extent(&meshes);
        let mut map = first_map(surface)
            .or(first_map(frame.render_scene.debug_settings.checker.as_ref()?))?
            .clone();
        let texels = map.image.size.as_vec2();
        let shape = ((high - low) * texels).as_dvec2();
        let shape = shape.max(DVec2::splat(shape.max_element() / 4.0));
        let panel = shape * (ROOM * size / shape).min_element();
        let triangles = meshes.iter().flat_map(|(_, runs, _)| runs).map(Range::len).sum::<usize>();
        let spacing = (panel.element_product() / triangles as f64).sqrt();
        let bottom_left = INSET.min(size / 12.0);
        map.sampling = Sampling {
            filter: map.sampling.filter,
            wrap: map.sampling.wrap,
            uv_scale: high - low,
            uv_offset: low,
            ..Sampling::default()
        };
        // Dimmed, so that the lines show on any image.
        let mut texture = ResolvedMaterial {
            color: Vec3::splat(0.35),
            sampling: map.sampling,
            ..ResolvedMaterial::default()
        };
        texture.maps[TextureSlot::Color as usize] = Some(map);
        let scale = 2.0 * panel / size / (high - low).as_dvec2();
        let shift = 2.0 * bottom_left / size - 1.0 - low.as_dvec2() * scale;
        let top_left = dvec2(bottom_left.x, size.y - bottom_left.y - panel.y);
        Some(Self {
            texture,
            meshes,
            opacity: (spacing / 20.0).clamp(0.05, 1.0) as f32,
            clip_from_uv: DMat4::from_translation(shift.extend(0.0))
                * DMat4::from_scale(scale.extend(1.0)),
            corners: [top_left, top_left + panel],
        })
    }

    pub(super) fn covers(&self, stroke: &Stroke) -> bool {
        let point = DVec2::from(stroke.ends[0].map(f64::from));
        point.clamp(self.corners[0], self.corners[1]) == point
    }

    pub(super) fn rim(&self) -> impl Iterator<Item = Stroke> {
        let [a, c] = self.corners;
        let [b, d] = [dvec2(c.x, a.y), dvec2(a.x, c.y)];
        [(a, b), (b, c), (c, d), (d, a)]
            .into_iter()
            .map(|(from, to)| Stroke::line(from, to, 0.6, [1.0; 3]))
    }
}

/// Round the whole texture and all that lies outside it.
fn extent(meshes: &[Unwrapped]) -> (Vec2, Vec2) {
    let places = meshes.iter().flat_map(|(mesh_asset, _, sampling)| {
        let uvs = if sampling.uses_second_uvs {
            &mesh_asset.mesh.second_uvs
        } else {
            &mesh_asset.mesh.uvs
        };
        let map_from_uv = sampling.map_from_uv();
        uvs.iter().step_by(uvs.len() / SAMPLES + 1).map(move |uv| map_from_uv.transform_point2(*uv))
    });
    places.fold((Vec2::ZERO, Vec2::ONE), |(low, high), own| (low.min(own), high.max(own)))
}
