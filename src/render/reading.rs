//! Reads out of the shaders all that goes into one pixel.

use glam::{DVec2, DVec3, DVec4, IVec2, UVec2, Vec4, Vec4Swizzles};

use super::canvas::{Side, Tile};
use super::debug_output::{DebugOutput, DebugQuery};
use super::{Pass, Renderer};
use crate::frame::{
    Element, Frame, LightFilter, LightSource, Term, TextureBinding, TextureSlot, View,
};
use crate::gl::{Area, Target};
use crate::problem::Result;
use crate::scene::material::{Model, Wrap};
use crate::shader::Channel;

/// A blended surface with less alpha changes no pixel.
const LEAST_ALPHA: f32 = 1.0 / 512.0;

pub struct Reading {
    /// With the mistakes of this side of the picture.
    pub frame: Frame,
    pub view: View,
    pub size: UVec2,
    /// From the top left.
    pub pixel: UVec2,
    /// As in the picture with one sample.
    pub color: [u8; 3],
    pub fragment: Option<Fragment>,
}

/// The surface in front.
pub struct Fragment {
    pub element: Element,
    pub depth: f64,
    pub is_front: bool,
    /// Zero unless light is worked out per pixel, as is the next.
    pub normal: DVec3,
    /// Metalness, roughness and occlusion.
    pub finish: DVec3,
    /// The colour map times the vertex colour.
    pub tint: DVec3,
    pub alpha: f64,
    /// In the stage's order. An unlit surface has none.
    pub lights: Vec<LightReading>,
    pub environment: DVec3,
    pub emission: DVec3,
    pub linear: DVec3,
    /// After the exposure and the tone map.
    pub graded: DVec3,
    /// Clipped and encoded, from 0 to 1.
    pub displayed: DVec3,
    pub maps: Vec<MapReading>,
    /// For a custom material. Its light is then all emission.
    pub shader: Option<ShaderReading>,
}

pub struct ShaderReading {
    /// Each with its name.
    pub inputs: Vec<(String, Vec<f64>)>,
    pub output: DVec4,
}

pub struct LightReading {
    /// Ambient, diffuse and specular.
    pub shares: [DVec3; 3],
    pub way: DVec3,
    pub distance: f64,
    pub reach: f64,
    pub cone: f64,
    /// What shadows leave.
    pub lit: f64,
    pub axis_cosine: f64,
    /// As [`DebugOutput::Angles`] has them.
    pub angles: DVec4,
    pub fresnel: DVec3,
}

pub struct MapReading {
    pub slot: TextureSlot,
    /// After decoding and filtering.
    pub value: DVec4,
    pub size: UVec2,
    /// By OpenGL's formula, which a driver may round.
    pub level: f64,
    pub texels: Vec<Texel>,
}

pub struct Texel {
    pub level: u32,
    /// From the top left of its level.
    pub at: UVec2,
    pub weight: f64,
    /// After decoding.
    pub value: DVec4,
}

/// Draws one pixel again and again, for one note at a time.
struct PixelReader<'a> {
    renderer: &'a mut Renderer,
    target: &'a Target,
    area: Area,
    pass: Pass<'a>,
}

impl Renderer {
    /// Of the picture that [`Self::still`] would draw with one sample.
    pub fn read_still(&mut self, frame: &Frame, size: UVec2, pixel: UVec2) -> Result<Reading> {
        let tiles = self.tiles(frame, size);
        let (tile, _) = tiles.iter().rfind(|own| own.1.cmple(pixel).all()).unwrap_or(&tiles[0]);
        let reading = self.read_pixel(&Side::all(frame, size, 1.0), tile, pixel)?;
        self.check_is_faithful().map(|()| reading)
    }

    pub(super) fn read_pixel(
        &mut self,
        sides: &[Side],
        tile: &Tile,
        pixel: UVec2,
    ) -> Result<Reading> {
        let side = sides.iter().find(|own| own.columns.contains(&pixel.x)).unwrap_or(&sides[0]);
        let (gl, pass, area) = (self.gl.clone(), side.pass(tile), tile.area_of_pixel(pixel));
        // They are as large as the picture's own, so that every triangle is cut into pixels alike.
        let targets = match self.probed.take() {
            Some(light_filter) if light_filter[0].size == tile.size => light_filter,
            _ => [Target::of_numbers(&gl, tile.size)?, Target::multisampled(&gl, tile.size, 1)?],
        };
        self.prepare_light(&pass)?;
        let excerpt = side.frame.excerpt(&side.view, tile.picture, pixel);
        let pass = Pass { frame: &excerpt.frame, ..pass };
        let read = gl.confined(Some(area), || -> Result<_> {
            self.draw_scene(&pass, &side.overlays, targets[1].destination())?;
            self.draw_strokes(&side.overlays.strokes, tile, targets[1].destination())?;
            let mut reader = PixelReader { renderer: self, target: &targets[0], area, pass };
            let (identity, numbered) = reader.draw(DebugQuery::default())?;
            let batch = (identity.x as usize).checked_sub(1).and_then(|at| numbered.get(at));
            let element = batch.and_then(|(at, _)| excerpt.element(*at, identity.y as usize));
            let Some(element) = element else { return Ok(None) };
            let alone = side.frame.alone(&element);
            let pass = Pass { frame: &alone, ..pass };
            PixelReader { pass, ..reader }.fragment(element, identity).map(Some)
        });
        let color = Vec4::from(targets[1].read_numbers(area)[0]).xyz() * 255.0;
        self.probed = Some(targets);
        Ok(Reading {
            frame: side.frame.clone(),
            view: side.view,
            size: tile.picture,
            pixel,
            color: color.to_array().map(|channel| channel.round() as u8),
            fragment: read?,
        })
    }
}

impl PixelReader<'_> {
    fn draw(&mut self, query: DebugQuery) -> Result<(DVec4, Vec<(usize, usize)>)> {
        self.target.destination().begin(&self.renderer.gl, Vec4::ZERO);
        let pass = Pass { query: DebugQuery { least_alpha: LEAST_ALPHA, ..query }, ..self.pass };
        let numbered = self.renderer.surfaces.draw_notes(&pass)?;
        Ok((Vec4::from(self.target.read_numbers(self.area)[0]).as_dvec4(), numbered))
    }

    fn note(&mut self, note: DebugOutput, query: DebugQuery) -> Result<DVec4> {
        Ok(self.draw(DebugQuery { note, ..query })?.0)
    }

    /// Zero if the scene's own view leaves it out.
    fn share(&mut self, source: LightSource, term: Option<Term>) -> Result<DVec3> {
        let shown = self.pass.query.light_filter;
        if !shown.keeps(source) || term.zip(shown.term).is_some_and(|(a, b)| a != b) {
            return Ok(DVec3::ZERO);
        }
        let light_filter = LightFilter { source: Some(source), term: term.or(shown.term) };
        Ok(self
            .note(DebugOutput::Light, DebugQuery { light_filter, ..DebugQuery::default() })?
            .xyz())
    }

    fn fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        if element.surface.shader().is_some() {
            return self.custom_fragment(element, identity);
        }
        let (shown, surface) = (self.pass.query, &element.surface);
        let count = if surface.model == Model::Unlit {
            0
        } else {
            self.pass.frame.render_scene.lights.len()
        };
        let (light, mut maps) = (self.note(DebugOutput::Light, shown)?, Vec::new());
        for (slot, map) in
            TextureSlot::ALL.into_iter().filter_map(|own| Some((own, surface.map(own)?)))
        {
            maps.extend(self.map(slot, map)?);
        }
        Ok(Fragment {
            depth: identity.z,
            is_front: identity.w > 0.5,
            normal: self.note(DebugOutput::Normal, shown)?.xyz(),
            finish: self.note(DebugOutput::Finish, shown)?.xyz(),
            tint: self.note(DebugOutput::Tint, shown)?.xyz(),
            alpha: light.w,
            lights: (0..count).map(|index| self.light(index)).collect::<Result<_>>()?,
            environment: self.share(LightSource::Environment, None)?,
            emission: self.share(LightSource::Emission, None)?,
            linear: light.xyz(),
            graded: self.note(DebugOutput::Graded, shown)?.xyz(),
            displayed: self.note(DebugOutput::Displayed, shown)?.xyz(),
            maps,
            shader: None,
            element,
        })
    }

    fn custom_fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        let (shown, mut inputs) = (self.pass.query, Vec::new());
        let channels = element.surface.shader().into_iter().flat_map(|own| &own.channels);
        for (channel, Channel { name, width, .. }) in channels.enumerate() {
            let value = self.note(DebugOutput::Input, DebugQuery { channel, ..shown })?;
            inputs.push((name.clone(), value.to_array()[..*width].into()));
        }
        let output = self.note(DebugOutput::Light, shown)?;
        let (normal, finish, environment, lights, maps) = Default::default();
        Ok(Fragment {
            depth: identity.z,
            is_front: identity.w > 0.5,
            tint: DVec3::ONE,
            alpha: output.w.clamp(0.0, 1.0),
            emission: output.xyz(),
            linear: output.xyz(),
            graded: output.xyz(),
            displayed: output.xyz().map(|own| if own > 0.0 { own.min(1.0) } else { 0.0 }),
            shader: Some(ShaderReading { inputs, output }),
            normal,
            finish,
            environment,
            lights,
            maps,
            element,
        })
    }

    fn light(&mut self, index: usize) -> Result<LightReading> {
        let source = LightSource::Light(index);
        let query = DebugQuery {
            light_filter: LightFilter { source: Some(source), term: None },
            ..DebugQuery::default()
        };
        let (way, falloff) =
            (self.note(DebugOutput::Way, query)?, self.note(DebugOutput::Falloff, query)?);
        let [ambient, diffuse, specular] = Term::ALL.map(|term| self.share(source, Some(term)));
        Ok(LightReading {
            shares: [ambient?, diffuse?, specular?],
            way: way.xyz(),
            distance: way.w,
            reach: falloff.x,
            cone: falloff.y,
            lit: falloff.z,
            axis_cosine: falloff.w,
            angles: self.note(DebugOutput::Angles, query)?,
            fresnel: self.note(DebugOutput::Fresnel, query)?.xyz(),
        })
    }

    /// `None` if the shader has no use for it.
    fn map(&mut self, slot: TextureSlot, map: &TextureBinding) -> Result<Option<MapReading>> {
        let query = DebugQuery { slot: Some(slot), ..DebugQuery::default() };
        let place = self.note(DebugOutput::MapPlace, query)?;
        if place.w < 0.5 {
            return Ok(None);
        }
        let size = self.note(DebugOutput::MapSize, query)?.xy().round().as_uvec2();
        let mut texels = footprint(map, place.xy(), place.z, size);
        for Texel { level, at, value, .. } in &mut texels {
            *value = self.note(
                DebugOutput::Texel,
                DebugQuery { texel: at.extend(*level).as_vec3(), ..query },
            )?;
        }
        let value = self.note(DebugOutput::MapValue, query)?;
        Ok(Some(MapReading { slot, value, size, level: place.z, texels }))
    }
}

/// The texels that OpenGL's filters weigh, without their values.
fn footprint(map: &TextureBinding, place: DVec2, level: f64, size: UVec2) -> Vec<Texel> {
    let [minify, magnify] = map.sampling.filter.numbers();
    // The lowest bit of a filter's number says whether it blends texels, and the next levels.
    let blends_texels = (if level > 0.0 { minify } else { magnify }) & 1 != 0;
    let last =
        if map.sampling.filter.needs_mipmaps() { size.max_element().max(1).ilog2() } else { 0 };
    let level = level.clamp(0.0, last.into());
    let level = if minify & 2 != 0 { level } else { level.round() };
    let mut texels = Vec::new();
    for (level, share) in [(level as u32, 1.0 - level.fract()), (level as u32 + 1, level.fract())] {
        let size = (size >> level).max(UVec2::ONE);
        let exact = place * size.as_dvec2();
        let exact = if blends_texels { exact - 0.5 } else { exact.floor() };
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let corner = exact.floor() + step.as_dvec2();
            let weight = share * (1.0 - (exact - corner).abs()).element_product();
            let at = [0, 1].map(|axis| wrapped(corner[axis], size[axis], map.sampling.wrap[axis]));
            if weight > 0.0 {
                texels.push(Texel { level, at: at.into(), weight, value: DVec4::ZERO });
            }
        }
    }
    texels
}

fn wrapped(index: f64, count: u32, wrap: Wrap) -> u32 {
    let count = f64::from(count);
    (match wrap {
        Wrap::Repeat => index.rem_euclid(count),
        Wrap::Clamp => index.clamp(0.0, count - 1.0),
        Wrap::Mirror => count - 0.5 - (index.rem_euclid(2.0 * count) + 0.5 - count).abs(),
    }) as u32
}
