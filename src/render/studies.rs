//! What views, notes and mistakes change about a draw call.

use glam::Vec3;

use super::shaders::flawed_display;
use super::{Pass, Role};
use crate::frame::{Alpha, Flaw, Kept, Look, Slot, Source, Stage, Surface};
use crate::gl::{Cull, State, Uniform};

pub fn flawed(mut state: State, stage: &Stage, role: Role) -> State {
    let is_object = matches!(role, Role::Object | Role::Notes) || state.lifted;
    for flaw in stage.flaws.iter().filter(|_| role != Role::Caster) {
        state.wins_ties = true;
        match flaw {
            Flaw::ImageFlipped => state.mirrored ^= true,
            _ if !is_object => {}
            Flaw::Winding { is_reversed: true } => state.mirrored ^= true,
            Flaw::Winding { .. } => {
                state.cull = match state.cull {
                    Cull::BackFaces => Cull::FrontFaces,
                    Cull::FrontFaces => Cull::BackFaces,
                    Cull::Nothing => Cull::Nothing,
                }
            }
            Flaw::NoDepthTest { .. } => state.flattened = true,
            _ => {}
        }
    }
    state
}

/// For `study.glsl`, `inspect.glsl` and `views.glsl`. An ordinary frame has none.
pub fn uniforms(pass: &Pass, surface: &Surface, role: Role) -> Vec<(&'static str, Uniform)> {
    let (stage, ask) = (&pass.frame.stage, pass.ask);
    let (mut numbers, mut vectors) = (Vec::new(), Vec::new());
    if !stage.flaws.is_empty() {
        let is_unit = stage.has_flaw(Flaw::Unnormalized { is_unit_at_vertices: true });
        numbers.extend([
            ("normalizes_vertices", is_unit.into()),
            ("normalizes_pixels", stage.normalizes().into()),
        ]);
    }
    if role == Role::Notes || ask.kept != Kept::default() {
        let light = match ask.kept.source {
            None => -1.0,
            Some(Source::Light(index)) => index as f32,
            Some(_) => -2.0,
        };
        numbers.extend([
            ("kept_light", light),
            ("kept_emission", ask.kept.keeps(Source::Emission).into()),
        ]);
        vectors.push(("kept_terms", ask.kept.terms()));
    }
    let slot_number = |slot: Option<Slot>| slot.map_or(-1.0, |slot| f32::from(slot as u8));
    if role == Role::Notes {
        numbers.extend([
            ("wanted_note", f32::from(ask.note as u8)),
            ("wanted_slot", slot_number(ask.slot)),
            ("first_number", ask.number as f32),
        ]);
        numbers
            .extend((surface.alpha == Alpha::Blend).then_some(("alpha_cutoff", ask.least_alpha)));
        vectors.push(("wanted_texel", ask.texel));
    } else if stage.study.look.is_data() {
        let slot = match stage.study.look {
            Look::Map(slot) => Some(slot),
            _ => Slot::ALL.into_iter().find(|slot| surface.map(*slot).is_some()),
        };
        let one_channel = slot.filter(|own| own.is_one_number()).and_then(|own| surface.map(own));
        let is_decoded = slot.is_some_and(Slot::is_color) && stage.gamma().decodes_maps;
        numbers.extend([
            ("wanted_slot", slot_number(slot)),
            ("wanted_channel", one_channel.map_or(-1.0, |map| map.channel as f32)),
            ("encodes_map", is_decoded.into()),
        ]);
        vectors.push(("depth_range", Vec3::new(pass.view.near as f32, pass.view.far as f32, 0.0)));
    }
    let numbers = numbers.into_iter().map(|(name, own)| (name, Uniform::Float(own)));
    let vectors = vectors.into_iter().map(|(name, own)| (name, Uniform::Vec3(own)));
    let display = flawed_display(stage).into_iter().filter(|_| !stage.flaws.is_empty());
    numbers.chain(vectors).chain(display).collect()
}
