//! The edges and arrows that the debug settings draw over the surfaces, and the UV layout.

use glam::Vec3;

use super::draw_submitter::{DrawCall, Instance};
use super::surfaces::SurfacePass;
use super::{Pass, PassKind};
use crate::frame::{AlphaMode, FLOOR, Layout, Overlays, ResolvedMaterial};
use crate::gl::State;
use crate::problem::Result;

const EDGES: Vec3 = Vec3::new(0.0, 1.0, 1.0);
const ARROWS: Vec3 = Vec3::new(1.0, 0.0, 1.0);

impl SurfacePass {
    pub fn draw_overlays(&mut self, pass: &Pass, overlays: &Overlays) -> Result<()> {
        if pass.frame.render_scene.debug_settings.edges {
            self.draw_batches(
                pass,
                PassKind::Gizmo,
                Some(&ResolvedMaterial::flat_color(EDGES)),
                |material| {
                    Some(State { wireframe: true, polygon_offset: true, ..pass.state_of(material) })
                },
            )?;
        }
        if let Some((mesh_asset, instance)) = &overlays.arrows {
            // They may reach past the clip planes, which fit the objects.
            let state = State { depth_test: true, depth_clamp: true, ..State::default() };
            self.draw_whole(
                pass,
                mesh_asset,
                &ResolvedMaterial::flat_color(ARROWS),
                &[*instance],
                PassKind::Gizmo,
                state,
            )?;
        }
        overlays.layout.iter().try_for_each(|layout| self.draw_layout(pass, layout))
    }

    fn draw_layout(&mut self, pass: &Pass, layout: &Layout) -> Result<()> {
        let pass = &Pass { clip_from_eye: pass.zoom * layout.clip_from_uv, ..*pass };
        self.submitter.load(&[Instance::default()]);
        let pass_kind = PassKind::UvLayout;
        let filled = State::default();
        let mesh_asset = &*FLOOR;
        let material = &layout.texture;
        let runs = &FLOOR.mesh.parts;
        self.submitter.draw(
            pass,
            DrawCall {
                mesh_asset,
                material,
                runs,
                transforms: &[],
                pass_kind,
                state: filled,
                sort_direction: None,
            },
        )?;
        layout.meshes.iter().try_for_each(|(mesh_asset, runs, sampling)| {
            let material = &ResolvedMaterial {
                sampling: *sampling,
                alpha: AlphaMode::Blend,
                opacity: layout.opacity,
                ..ResolvedMaterial::flat_color(EDGES)
            };
            let state = State { wireframe: true, blend: true, ..filled };
            self.submitter.draw(
                pass,
                DrawCall {
                    mesh_asset,
                    material,
                    runs,
                    transforms: &[],
                    pass_kind,
                    state,
                    sort_direction: None,
                },
            )
        })
    }
}
