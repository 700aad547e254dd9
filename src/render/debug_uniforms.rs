//! What debug views, debug outputs and injected bugs change about a draw call.

use glam::Vec3;

use super::shaders::display_bug_uniforms;
use super::{Pass, PassKind};
use crate::frame::{
    AlphaMode, InjectedBug, LightFilter, LightSource, RenderScene, ResolvedMaterial, TextureSlot,
    ViewMode,
};
use crate::gl::{Cull, State, Uniform};

/// The fixed-function state, as the scene's injected bugs change it.
pub fn with_injected_bugs(
    mut state: State,
    render_scene: &RenderScene,
    pass_kind: PassKind,
) -> State {
    let is_object = matches!(pass_kind, PassKind::Object | PassKind::Debug) || state.polygon_offset;
    for injected_bug in
        render_scene.injected_bugs.iter().filter(|_| pass_kind != PassKind::ShadowCaster)
    {
        state.passes_equal_depth = true;
        match injected_bug {
            InjectedBug::ImageFlipped => state.mirrored ^= true,
            _ if !is_object => {}
            InjectedBug::Winding { is_reversed: true } => state.mirrored ^= true,
            InjectedBug::Winding { .. } => {
                state.cull = match state.cull {
                    Cull::BackFaces => Cull::FrontFaces,
                    Cull::FrontFaces => Cull::BackFaces,
                    Cull::Nothing => Cull::Nothing,
                }
            }
            InjectedBug::NoDepthTest { .. } => state.is_at_near_plane = true,
            _ => {}
        }
    }
    state
}

/// The uniforms of `debug_hooks.glsl`, `debug_textures.glsl` and `debug_views.glsl`. An ordinary
/// frame has none.
pub fn uniforms(
    pass: &Pass,
    material: &ResolvedMaterial,
    pass_kind: PassKind,
) -> Vec<(&'static str, Uniform)> {
    let render_scene = &pass.frame.render_scene;
    let query = pass.query;
    let mut numbers = Vec::new();
    let mut vectors = Vec::new();
    if !render_scene.injected_bugs.is_empty() {
        let is_unit =
            render_scene.has_injected_bug(InjectedBug::Unnormalized { is_unit_at_vertices: true });
        numbers.extend([
            ("normalizes_vertices", is_unit.into()),
            ("normalizes_pixels", render_scene.normalizes().into()),
        ]);
    }
    if pass_kind == PassKind::Debug || query.light_filter != LightFilter::default() {
        let light = match query.light_filter.source {
            None => -1.0,
            Some(LightSource::Light(index)) => index as f32,
            Some(_) => -2.0,
        };
        numbers.extend([
            ("selected_light", light),
            ("emission_mask", query.light_filter.keeps(LightSource::Emission).into()),
        ]);
        vectors.push(("term_mask", query.light_filter.terms()));
    }
    let slot_number = |slot: Option<TextureSlot>| slot.map_or(-1.0, |slot| f32::from(slot as u8));
    if pass_kind == PassKind::Debug {
        numbers.extend([
            ("debug_output", f32::from(query.output as u8)),
            ("debug_slot", slot_number(query.slot)),
            ("first_instance_id", query.first_id as f32),
        ]);
        numbers.extend(
            (material.alpha == AlphaMode::Blend).then_some(("alpha_cutoff", query.min_alpha)),
        );
        vectors.push(("debug_texel", query.texel));
    } else if render_scene.debug_settings.look.is_data() {
        let slot = match render_scene.debug_settings.look {
            ViewMode::Map(slot) => Some(slot),
            _ => TextureSlot::ALL.into_iter().find(|slot| material.map(*slot).is_some()),
        };
        let one_channel =
            slot.filter(|slot| slot.is_one_number()).and_then(|slot| material.map(slot));
        let is_decoded =
            slot.is_some_and(TextureSlot::is_color) && render_scene.gamma().decodes_maps;
        numbers.extend([
            ("debug_slot", slot_number(slot)),
            ("debug_channel", one_channel.map_or(-1.0, |map| map.channel as f32)),
            ("encodes_map", is_decoded.into()),
        ]);
        vectors.push(("depth_range", Vec3::new(pass.view.near as f32, pass.view.far as f32, 0.0)));
    }
    let numbers = numbers.into_iter().map(|(name, value)| (name, Uniform::Float(value)));
    let vectors = vectors.into_iter().map(|(name, value)| (name, Uniform::Vec3(value)));
    let display = display_bug_uniforms(render_scene)
        .into_iter()
        .filter(|_| !render_scene.injected_bugs.is_empty());
    numbers.chain(vectors).chain(display).collect()
}
