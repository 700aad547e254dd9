//! The picture of what lies behind transmissive surfaces, in linear light.
//!
//! It always holds the whole picture, since a refracted ray may end in any tile.

use glam::{DVec3, UVec2};

use super::backdrop::{self, Backdrop};
use super::{floor, opaque, transparent};
use crate::color::ColorSpace;
use crate::frame::{Frame, Gizmos, ResolvedMaterial};
use crate::gl::{Format, Gl, Storage, Target};
use crate::problem::Result;
use crate::render::debug::injected_bugs;
use crate::render::draw_list::{Output, Shading};
use crate::render::execute::Executor;
use crate::render::material::interface::SceneTexture;
use crate::render::tile::Tile;
use crate::render::viewpoint::Viewpoint;

/// A larger picture has what lies behind glass at a lower resolution, to bound the memory.
const MAX_PIXELS: f64 = 3840.0 * 2160.0;

/// The scene without its transmissive surfaces. It is kept for further tiles and for the probe.
#[derive(Default)]
pub struct SceneBehind {
    picture: Option<Target>,
    multisampled: Option<(u32, Target)>,
    /// What `picture` shows.
    frame: Option<Frame>,
}

impl SceneBehind {
    /// Brings the picture up to date and binds it, if the frame needs one.
    pub fn update(
        &mut self,
        gl: &Gl,
        executor: &mut Executor,
        backdrop: &mut Backdrop,
        viewpoint: &Viewpoint,
    ) -> Result<()> {
        let render_scene = &viewpoint.frame.render_scene;
        if !render_scene.has_transmission() {
            *self = Self::default();
            return Ok(());
        }
        let whole = viewpoint.tile.picture.as_dvec2();
        let scale = (MAX_PIXELS / whole.element_product())
            .sqrt()
            .min(f64::from(gl.max_texture_size()) / whole.max_element());
        let size = (whole * scale.min(1.0)).as_uvec2().max(UVec2::ONE);
        let gizmos = Gizmos { mouse: viewpoint.frame.gizmos.mouse, ..Gizmos::default() };
        let frame = Frame { is_transparent: false, gizmos, ..viewpoint.frame.clone() };
        let picture = match self.picture.take().filter(|picture| picture.size == size) {
            Some(picture) => picture,
            None => {
                *self = Self::default();
                Target::of_texture(gl, size, Format::Rgba16F, Storage::Plain)?.with_depth()?
            }
        };
        let picture = self.picture.insert(picture);
        let unit = executor.binder.reserve(SceneTexture::Behind);
        let has_mipmaps = render_scene.materials().any(ResolvedMaterial::blurs_what_is_behind);
        self.frame.take_if(|drawn| *drawn != frame);
        if self.frame.is_none() {
            let samples = if frame.quality.is_draft() {
                1
            } else {
                render_scene.samples.min(gl.max_samples())
            };
            self.multisampled.take_if(|(count, _)| *count != samples);
            if samples > 1 && self.multisampled.is_none() {
                let target =
                    Target::of_texture(gl, size, Format::Rgba16F, Storage::Multisampled(samples))?;
                self.multisampled = Some((samples, target.with_depth()?));
            }
            let target = self.multisampled.as_ref().map_or(&*picture, |(_, target)| target);
            let viewpoint = Viewpoint {
                frame: &frame,
                tile: Tile::whole(size, viewpoint.tile.pixel_ratio),
                zoom: glam::DMat4::IDENTITY,
                clip_from_eye: viewpoint.view.clip_from_eye(),
                ..*viewpoint
            };
            target.destination().begin(gl, background_light(&frame).as_vec3().extend(1.0));
            draw(executor, backdrop, &viewpoint)?;
            if samples > 1 {
                target.destination().copy_color_into(gl, picture.destination());
            }
            if has_mipmaps {
                picture.make_mipmaps();
            }
            self.frame = Some(frame);
        }
        picture.bind_filtered(unit, has_mipmaps);
        Ok(())
    }
}

/// The light that the tone map turns into the background colour.
fn background_light(frame: &Frame) -> DVec3 {
    let render_scene = &frame.render_scene;
    render_scene.grading.light_of(render_scene.space.decode(render_scene.background))
}

fn draw(executor: &mut Executor, backdrop: &mut Backdrop, viewpoint: &Viewpoint) -> Result<()> {
    let frame = viewpoint.frame;
    let render_scene = &frame.render_scene;
    let write_linear_light = |shading: &mut Shading| {
        shading.encodes_srgb = false;
        let patches = shading.patches_mut();
        patches.built_in.header.push("#define LINEAR_OUTPUT");
        if render_scene.space == ColorSpace::Srgb {
            patches.custom.header.push("#define @LINEAR_OUTPUT");
        }
    };
    let mut lists = [
        opaque::list(render_scene),
        floor::list(frame, Output::ShadowCatcher),
        transparent::list(viewpoint),
    ];
    for list in &mut lists {
        for batch in list.iter_mut() {
            batch.calls.retain(|call| !call.material.transmits());
            batch.calls.iter_mut().for_each(|call| write_linear_light(&mut call.shading));
        }
        list.retain(|batch| !batch.calls.is_empty());
        injected_bugs::rewrite(list, render_scene);
    }
    let [opaque, blended @ ..] = &lists;
    executor.execute(viewpoint, opaque)?;
    if let Some(mut call) = backdrop::call(frame) {
        write_linear_light(&mut call.shading);
        backdrop.draw(&mut executor.binder, viewpoint, &call)?;
    }
    blended.iter().try_for_each(|list| executor.execute(viewpoint, list))
}
