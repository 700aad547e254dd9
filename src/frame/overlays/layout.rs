//! The UV layout: where an object's triangles lie in its texture, drawn in a corner of the picture.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, DVec2, Vec2, Vec3, dvec2};

use crate::frame::{
    Frame, MeshAsset, ResolvedMaterial, Screen, Stroke, TextureBinding, TextureSlot,
};
use crate::scene::material::Sampling;

/// The largest shares of the picture's width and height that the panel takes.
const MAX_PANEL_SHARE: DVec2 = dvec2(0.45, 0.55);
/// The panel's distance from the left and the bottom, in pixels. It leaves room for the window's
/// buttons.
const INSET: DVec2 = dvec2(12.0, 52.0);
/// About how many vertices are sampled to find the UV extent.
const SAMPLES: usize = 20_000;

/// The runs of a mesh's triangles that use the texture, with their sampling.
type UvMesh = (Arc<MeshAsset>, Vec<Range<usize>>, Sampling);

/// The UV layout overlay: a panel that shows a texture under the triangles that use it.
pub struct Layout {
    /// The backdrop's material, whose UVs from 0 to 1 cover the panel.
    pub texture: ResolvedMaterial,
    pub meshes: Vec<UvMesh>,
    /// The opacity of the lines, which would hide the texture where they lie close.
    pub opacity: f32,
    /// The matrix from texture coordinates to clip space.
    pub clip_from_uv: DMat4,
    /// The panel's top left and bottom right, in pixels.
    corners: [DVec2; 2],
}

fn first_map(material: &ResolvedMaterial) -> Option<&TextureBinding> {
    material.maps.values().next()
}

impl Layout {
    /// The layout of the selection, or else of the first object with a map, or with UVs.
    pub(super) fn new(frame: &Frame, size: DVec2) -> Option<Self> {
        let selected =
            frame.gizmos.marked.as_ref().map(|mark| &mark.of).or(frame.gizmos.outlined.as_ref());
        let selected = selected.cloned().unwrap_or_default();
        let batches = frame
            .render_scene
            .batches_for(&selected)
            .filter(|batch| !batch.mesh_asset.mesh.uvs.is_empty());
        let draws = batches.flat_map(|batch| batch.draws.iter().map(move |draw| (batch, draw)));
        let is_selected = |batch: &crate::frame::InstanceBatch| {
            batch
                .instances
                .iter()
                .any(|(id, instance)| frame.render_scene.is_selected(&selected, *id, instance))
        };
        let (chosen, (chosen_material, _)) = (draws.clone())
            .min_by_key(|(batch, (material, _))| (!is_selected(batch), !material.has_maps()))?;
        let image =
            |material: &ResolvedMaterial| first_map(material).map(|map| Arc::as_ptr(&map.image));
        let meshes: Vec<_> = draws
            .filter(|(batch, (material, _))| {
                batch.instances[0].0 == chosen.instances[0].0
                    && image(material) == image(chosen_material)
            })
            .map(|(batch, (material, runs))| {
                let sampling = first_map(material).map(|map| map.sampling).unwrap_or_default();
                (batch.mesh_asset.clone(), runs.clone(), sampling)
            })
            .collect();

        let (low, high) = extent(&meshes);
        let mut map = first_map(chosen_material)
            .or(first_map(frame.render_scene.debug_settings.checker.as_ref()?))?
            .clone();
        let texels = map.image.size.as_vec2();
        let shape = ((high - low) * texels).as_dvec2();
        let shape = shape.max(DVec2::splat(shape.max_element() / 4.0));
        let panel = shape * (MAX_PANEL_SHARE * size / shape).min_element();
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
        texture.maps.insert(TextureSlot::Color, map);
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

    /// Where a vertex lies in the picture, if the panel shows its mesh.
    pub(super) fn pixel(&self, mesh_asset: &MeshAsset, vertex: u32, size: DVec2) -> Option<DVec2> {
        let (.., sampling) =
            self.meshes.iter().find(|(shown, ..)| mesh_asset.is_drawn_as(shown))?;
        let mesh = &mesh_asset.mesh;
        let uv = if sampling.uses_second_uvs { &mesh.second_uvs } else { &mesh.uvs }
            .get(vertex as usize)?;
        let in_map = sampling.map_from_uv().transform_point2(*uv).as_dvec2();
        Some(Screen::pixel_at(
            self.clip_from_uv.transform_point3(in_map.extend(0.0)).truncate(),
            size,
        ))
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

/// The UV bounds of the whole texture and of all that lies outside it.
fn extent(meshes: &[UvMesh]) -> (Vec2, Vec2) {
    let coordinates = meshes.iter().flat_map(|(mesh_asset, _, sampling)| {
        let uvs = if sampling.uses_second_uvs {
            &mesh_asset.mesh.second_uvs
        } else {
            &mesh_asset.mesh.uvs
        };
        let map_from_uv = sampling.map_from_uv();
        uvs.iter().step_by(uvs.len() / SAMPLES + 1).map(move |uv| map_from_uv.transform_point2(*uv))
    });
    coordinates.fold((Vec2::ZERO, Vec2::ONE), |(low, high), uv| (low.min(uv), high.max(uv)))
}
