//! Draws with a user's shaders. They take one model matrix, so each place is a call of its own.

mod supplies;

use std::borrow::Cow;

use by_address::ByAddress;
use glam::{DMat4, Vec3};

use super::notes::Note;
use super::painter::Call;
use super::resident::{Cache, Resident, Shared};
use super::textures::{Layout, TextureKey};
use super::{Pass, Role};
use crate::formats::image::Usage;
use crate::frame::{Alpha, Compiled, Datum, Feed, Shader, Slot, Surface};
use crate::gl::{Gl, Program, Uniform};
use crate::problem::Result;
use crate::scene::material::Sampling;
use crate::shader::Type;
use supplies::Supplies;

/// Above those of the built-in shaders, which keep some bound for a whole pass.
const FIRST_UNIT: u32 = 16;

#[derive(Default)]
pub struct Customs {
    /// Of each shader in use, by their `#define`s. `None` where the driver refused the program.
    programs: Cache<Shared<Compiled>, Cache<String, Option<Program>>>,
    supplies: Supplies,
}

impl Pass<'_> {
    /// An ink or a checker in place of a surface, where that one's vertex shader puts it.
    pub(super) fn worn_over<'a>(&self, worn: &'a Surface, surface: &Surface) -> Cow<'a, Surface> {
        match self.shader_of(surface, Role::Helper) {
            Some(_) => Cow::Owned(Surface { emissive: worn.emissive, ..surface.clone() }),
            None => Cow::Borrowed(worn),
        }
    }

    /// `None` where a built-in shader draws the surface.
    pub(super) fn shader_of<'a>(&self, surface: &'a Surface, role: Role) -> Option<&'a Shader> {
        let shader = surface.shader()?;
        let has_own_outline =
            shader.has_own_vertex || shader.discards || surface.alpha != Alpha::Opaque;
        let is_used = match role {
            Role::Notes => true,
            _ if self.frame.stage.study.look.is_data() => false,
            Role::Object => true,
            Role::Caster => has_own_outline,
            Role::Helper => shader.has_own_vertex,
            Role::Floor | Role::Unwrapped => false,
        };
        is_used.then_some(shader)
    }
}

impl Customs {
    /// Returns whether the driver took the program.
    pub fn draw(
        &mut self,
        gl: &Gl,
        pass: &Pass,
        call: &Call,
        resident: &mut Resident,
    ) -> Result<bool> {
        let Call { solid, surface, runs, role, .. } = *call;
        let Some((custom, shader)) = surface.custom.as_ref().zip(surface.shader()) else {
            return Ok(false);
        };
        let variants =
            self.programs.get_mut(ByAddress(custom.compiled.clone()), |_| Ok(Cache::default()))?;
        let link = |defines: &String| Ok(resident.log.unless_failed(shader.wrapped(gl, defines)));
        let Some(program) = variants.get(defines(pass, call, shader), link)? else {
            return Ok(false);
        };
        let mut feed = Feed::new(pass.frame, &pass.view, pass.tile.picture, pass.ask.kept);
        if role == Role::Caster {
            (feed.view, feed.projection) = (DMat4::from_translation(-pass.eye), pass.clip_from_eye);
        }
        let located = shader.attributes.iter();
        let located: Vec<_> = located
            .filter_map(|(name, own)| Some((program.attribute_location(name)?, *own)))
            .collect();
        let sampling = surface.map(Slot::Color).map_or(&surface.sampling, |map| &map.sampling);
        for (number, placement) in call.places.iter().enumerate() {
            let (mut uniforms, mut units) = (our_uniforms(pass, call, number), FIRST_UNIT..);
            for socket in &shader.uniforms {
                // Samplers of two types must not share a unit, even if nothing is bound to it.
                let is_sampler = matches!(socket.kind, Type::Texture | Type::OtherSampler);
                let unit = if is_sampler { units.next() } else { None };
                uniforms.extend(unit.map(|unit| (socket.name, Uniform::Sampler(unit))));
                match (feed.datum(socket, surface, placement), unit) {
                    (Some(Datum::Map(map, is_decoded)), Some(unit)) => {
                        let Sampling { filter, wrap, .. } = map.sampling;
                        let usage = if is_decoded { Usage::Color } else { Usage::Data };
                        let key = TextureKey { usage, layout: Layout::BottomFirst(filter, wrap) };
                        resident.texture(&map.image, key)?.bind(unit, filter, wrap);
                    }
                    (Some(Datum::Texel(color)), Some(unit)) => {
                        self.supplies.bind_texel(gl, unit, color)?
                    }
                    (Some(Datum::Numbers(own)), _) => {
                        uniforms.push((socket.name, Uniform::Numbers(socket.kind, own)))
                    }
                    (Some(Datum::Matrix(own)), _) => {
                        uniforms.push((socket.name, Uniform::matrix(socket.kind, own)))
                    }
                    _ => {}
                }
            }
            program.bind(&uniforms);
            let geometry = self.supplies.geometry(
                gl,
                (solid, runs),
                located.clone(),
                sampling,
                call.away.is_some(),
            )?;
            if let Some(away) = call.away {
                geometry.reorder(&solid.mesh.furthest_first(runs, away));
            }
            geometry.draw(1);
        }
        Ok(true)
    }

    pub fn free_unused(&mut self) {
        self.programs.sweep(0);
        self.supplies.free_unused();
    }
}

/// For `custom.frag`, as is the next.
fn defines(pass: &Pass, Call { surface, role, .. }: &Call, shader: &Shader) -> String {
    let is_blended = surface.alpha == Alpha::Blend;
    let has_holes = surface.alpha == Alpha::Cutout || is_blended && *role != Role::Object;
    let switches = [
        ("NOTES", *role == Role::Notes),
        ("INK", *role == Role::Helper),
        ("BLEND", is_blended),
        ("CUTOUT", has_holes && *role != Role::Helper),
    ];
    let on = switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (name, 1));
    let notes = [
        ("IDENTITY", Note::Identity),
        ("SURVEY", Note::Survey),
        ("WRITTEN", Note::Light),
        ("FIRST_INPUT", Note::Input),
    ];
    let all = on.chain(notes.map(|(name, note)| (name, note as u8)));
    let mut text: String =
        all.map(|(name, number)| format!("#define @{name} {number}.0\n")).collect();
    let corner = pass.tile.lower_left();
    if shader.reads_frag_coord && corner != glam::IVec2::ZERO && *role != Role::Caster {
        // A uniform could not be declared before the user's `#extension`s.
        text += &format!(
            "#define gl_FragCoord (gl_FragCoord + vec4({}, {}, 0, 0))\n",
            corner.x, corner.y
        );
    }
    text
}

/// `number` counts the places of the call.
fn our_uniforms(pass: &Pass, call: &Call, number: usize) -> Vec<(&'static str, Uniform)> {
    let (ask, view, surface) = (pass.ask, pass.view, call.surface);
    let zoom = if call.role == Role::Caster { DMat4::IDENTITY } else { pass.zoom };
    let is_glass_noted = call.role == Role::Notes && surface.alpha == Alpha::Blend;
    let note = [
        ask.note as usize + ask.channel,
        ask.number + number,
        call.solid.mesh.topology().corners(),
    ];
    let depth = Vec3::new(view.near as f32, view.far as f32, view.camera.height.is_some().into());
    vec![
        ("shapelight_zoom", Uniform::Mat4(zoom.as_mat4())),
        ("shapelight_point_size", Uniform::Float(pass.frame.stage.point_size)),
        (
            "shapelight_alpha_cutoff",
            Uniform::Float(if is_glass_noted { ask.least_alpha } else { surface.alpha_cutoff }),
        ),
        ("shapelight_ink", Uniform::Vec3(surface.emissive)),
        ("shapelight_note", Uniform::Vec3(note.map(|own| own as f32).into())),
        ("shapelight_depth", Uniform::Vec3(depth)),
    ]
}
