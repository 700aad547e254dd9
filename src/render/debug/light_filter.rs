//! Restricts the shading to one light source or one term, through `debug_hooks.glsl`.

use crate::frame::{LightFilter, LightSource, RenderScene};
use crate::gl::Uniform;
use crate::render::draw_list::{DrawList, Output};

pub fn rewrite(list: &mut DrawList, render_scene: &RenderScene, filter: LightFilter) {
    let keeps_all = filter == LightFilter::default();
    let selected_light = match filter.source {
        None => -1.0,
        Some(LightSource::Light(index)) => index as f32,
        Some(_) => -2.0,
    };
    let environment =
        render_scene.environment.as_ref().filter(|_| filter.keeps(LightSource::Environment));
    let uniforms = [
        ("selected_light", Uniform::Float(selected_light)),
        ("term_mask", Uniform::Vec3(filter.terms())),
        ("emission_mask", Uniform::Float(filter.keeps(LightSource::Emission).into())),
        ("surroundings_mask", Uniform::Float(filter.keeps(LightSource::Environment).into())),
        ("environment_strength", Uniform::Float(environment.map_or(0.0, |kept| kept.strength))),
    ];
    for call in list.iter_mut().flat_map(|batch| &mut batch.calls) {
        let shading = &mut call.shading;
        shading.light_filter = filter;
        let is_filtered = match shading.output {
            // One program answers all the probe's queries.
            Output::Values => true,
            Output::Shaded | Output::ShadowCatcher | Output::SurfaceData { .. } => !keeps_all,
            _ => false,
        };
        if is_filtered {
            let patch = &mut shading.patches_mut().built_in;
            patch.header.push("#define LIGHT_FILTER");
            patch.uniforms.extend(uniforms);
        }
    }
}
