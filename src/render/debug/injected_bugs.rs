//! What injected bugs change about drawing. `frame::injected_bugs` has what they change in the data.

use crate::color::ColorSpace;
use crate::frame::{InjectedBug, RenderScene};
use crate::gl::{CullFace, DepthFunc, State, Uniform};
use crate::render::draw_list::{DrawCall, DrawList, Output, Shading};

pub fn rewrite(list: &mut DrawList, render_scene: &RenderScene) {
    if render_scene.injected_bugs.is_empty() {
        return;
    }
    for batch in list {
        // Culling takes the winding and the depth test for granted.
        batch.may_cull = false;
        batch.normal_matrix = render_scene.normal_matrix_function();
        for injected_bug in &render_scene.injected_bugs {
            if let InjectedBug::NoDepthTest { is_backward } = *injected_bug {
                batch.is_front_to_back = false;
                batch.is_reversed |= is_backward;
            }
        }
        for call in &mut batch.calls {
            rewrite_shading(&mut call.shading, render_scene);
            if call.shading.output != Output::Depth {
                rewrite_state(call, &render_scene.injected_bugs);
            }
        }
    }
}

/// Hands the normalising and the sRGB encoding over to uniforms. One program serves all injected
/// bugs, since a comparison tries them by the dozen.
pub fn rewrite_shading(shading: &mut Shading, render_scene: &RenderScene) {
    if render_scene.injected_bugs.is_empty() {
        return;
    }
    let gamma = render_scene.gamma();
    let normalizes_vertices =
        render_scene.has_injected_bug(InjectedBug::Unnormalized { is_unit_at_vertices: true });
    shading.lights_back_faces = true;
    shading.decodes_maps = gamma.decodes_maps;
    // Where the framebuffer encodes, the shader does not.
    let is_left_to_framebuffer = render_scene.mixes_linearly() && !shading.encodes_srgb;
    shading.encodes_srgb = false;
    let encodings = if is_left_to_framebuffer { 0 } else { gamma.encodings };
    let patch = &mut shading.patches_mut().built_in;
    patch.header.push("#define INJECTED_BUGS");
    patch.uniforms.extend([
        ("normalizes_vertices", Uniform::Float(normalizes_vertices.into())),
        ("normalizes_pixels", Uniform::Float(render_scene.normalizes().into())),
        ("srgb_encode_count", Uniform::Float(encodings.into())),
        ("is_graded", Uniform::Float((render_scene.space == ColorSpace::Srgb).into())),
    ]);
}

fn rewrite_state(DrawCall { state, shading, .. }: &mut DrawCall, injected_bugs: &[InjectedBug]) {
    let State { front_face, cull_face, depth_func, depth_range, polygon_offset_line, .. } = state;
    // The edges, which have a polygon offset, follow their objects.
    let is_object = *polygon_offset_line
        || matches!(shading.output, Output::Shaded | Output::SurfaceData { .. } | Output::Values);
    *depth_func = DepthFunc::LessEqual;
    for injected_bug in injected_bugs {
        match injected_bug {
            InjectedBug::ImageFlipped => *front_face = front_face.reversed(),
            _ if !is_object => {}
            InjectedBug::Winding { is_reversed: true } => *front_face = front_face.reversed(),
            InjectedBug::Winding { is_reversed: false } => {
                *cull_face = cull_face.map(|face| match face {
                    CullFace::Back => CullFace::Front,
                    CullFace::Front => CullFace::Back,
                });
            }
            // Everything gets the nearest depth. Unlike turning the test off, that needs no new
            // build of the shader on a software renderer.
            InjectedBug::NoDepthTest { .. } => *depth_range = [0.0; 2],
            _ => {}
        }
    }
}
