//! The lines that a study draws over the surfaces, and its UV layout.

use glam::Vec3;

use super::painter::{Call, Instance};
use super::surfaces::Surfaces;
use super::{Pass, Role};
use crate::frame::{Alpha, FLOOR, Layout, Overlays, Surface};
use crate::gl::State;
use crate::problem::Result;

const EDGES: Vec3 = Vec3::new(0.0, 1.0, 1.0);
const ARROWS: Vec3 = Vec3::new(1.0, 0.0, 1.0);

impl Surfaces {
    pub fn draw_overlays(&mut self, pass: &Pass, overlays: &Overlays) -> Result<()> {
        if pass.frame.stage.study.edges {
            self.draw_groups(pass, Role::Helper, Some(&Surface::ink(EDGES)), |surface| {
                Some(State { wireframe: true, lifted: true, ..pass.state_of(surface) })
            })?;
        }
        if let Some((solid, placement)) = &overlays.arrows {
            // They may reach past the clip planes, which fit the objects.
            let state = State { depth_test: true, unclipped: true, ..State::default() };
            self.draw_whole(
                pass,
                solid,
                &Surface::ink(ARROWS),
                &[*placement],
                Role::Helper,
                state,
            )?;
        }
        overlays.layout.iter().try_for_each(|layout| self.draw_layout(pass, layout))
    }

    fn draw_layout(&mut self, pass: &Pass, layout: &Layout) -> Result<()> {
        let pass = &Pass { clip_from_eye: pass.zoom * layout.clip_from_uv, ..*pass };
        self.painter.load(&[Instance::default()]);
        let (role, filled) = (Role::Unwrapped, State::default());
        let (solid, surface, runs) = (&*FLOOR, &layout.texture, &FLOOR.mesh.parts);
        self.painter.draw(
            pass,
            Call { solid, surface, runs, places: &[], role, state: filled, away: None },
        )?;
        layout.meshes.iter().try_for_each(|(solid, runs, sampling)| {
            let surface = &Surface {
                sampling: *sampling,
                alpha: Alpha::Blend,
                opacity: layout.opacity,
                ..Surface::ink(EDGES)
            };
            let state = State { wireframe: true, blend: true, ..filled };
            self.painter
                .draw(pass, Call { solid, surface, runs, places: &[], role, state, away: None })
        })
    }
}
