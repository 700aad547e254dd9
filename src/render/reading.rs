//! The probe: reads out of the shaders all that goes into one pixel.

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
const MIN_ALPHA: f32 = 1.0 / 512.0;

/// All that the probe read for one pixel.
pub struct Reading {
    /// The frame, with the injected bugs of the pixel's side of the picture.
    pub frame: Frame,
    pub view: View,
    pub size: UVec2,
    /// The pixel's position, from the top left.
    pub pixel: UVec2,
    /// The pixel's colour, as in the picture without MSAA.
    pub color: [u8; 3],
    pub fragment: Option<Fragment>,
}

/// The shading of the frontmost surface at a probed pixel.
pub struct Fragment {
    pub element: Element,
    pub depth: f64,
    pub is_front: bool,
    /// The shading normal. Zero unless lighting is per pixel.
    pub normal: DVec3,
    /// Metalness, roughness and occlusion. Zero unless lighting is per pixel.
    pub finish: DVec3,
    /// The colour map times the vertex colour.
    pub tint: DVec3,
    pub alpha: f64,
    /// One reading for each light, in the render scene's order. An unlit surface has none.
    pub lights: Vec<LightReading>,
    pub environment: DVec3,
    pub emission: DVec3,
    pub linear: DVec3,
    /// The light after the exposure and the tone map.
    pub graded: DVec3,
    /// The graded light, clipped and encoded, from 0 to 1.
    pub displayed: DVec3,
    pub maps: Vec<MapReading>,
    /// The reading of a custom material's shader, whose light all counts as emission.
    pub shader: Option<ShaderReading>,
}

/// The inputs and the output of a custom fragment shader at a probed pixel.
pub struct ShaderReading {
    /// The name and the value of each varying.
    pub inputs: Vec<(String, Vec<f64>)>,
    pub output: DVec4,
}

/// What one light contributes to a probed pixel.
pub struct LightReading {
    /// The ambient, diffuse and specular contributions.
    pub shares: [DVec3; 3],
    /// The unit vector toward the light.
    pub way: DVec3,
    pub distance: f64,
    /// The distance attenuation.
    pub reach: f64,
    /// The spot factor.
    pub cone: f64,
    /// The shadow visibility: 0 in full shadow, and 1 outside it.
    pub lit: f64,
    pub axis_cosine: f64,
    /// The terms of the BRDF, as [`DebugOutput::BrdfTerms`] has them.
    pub angles: DVec4,
    pub fresnel: DVec3,
}

/// How one texture map is sampled at a probed pixel.
pub struct MapReading {
    pub slot: TextureSlot,
    /// The sample, after decoding and filtering.
    pub value: DVec4,
    pub size: UVec2,
    /// The mip level by OpenGL's formula, which a driver may round.
    pub level: f64,
    pub texels: Vec<Texel>,
}

/// One of the texels that a filtered sample weighs.
pub struct Texel {
    pub level: u32,
    /// The texel's position, from the top left of its mip level.
    pub at: UVec2,
    pub weight: f64,
    /// The texel's value, after decoding.
    pub value: DVec4,
}

/// Draws one pixel again and again, for one debug output at a time.
struct PixelReader<'a> {
    renderer: &'a mut Renderer,
    target: &'a Target,
    area: Area,
    pass: Pass<'a>,
}

impl Renderer {
    /// Probes one pixel of the picture that [`Self::still`] would draw without MSAA.
    pub fn read_still(&mut self, frame: &Frame, size: UVec2, pixel: UVec2) -> Result<Reading> {
        let tiles = self.tiles(frame, size);
        let (tile, _) =
            tiles.iter().rfind(|(_, first)| first.cmple(pixel).all()).unwrap_or(&tiles[0]);
        let reading = self.read_pixel(&Side::all(frame, size, 1.0), tile, pixel)?;
        self.check_is_faithful().map(|()| reading)
    }

    pub(super) fn read_pixel(
        &mut self,
        sides: &[Side],
        tile: &Tile,
        pixel: UVec2,
    ) -> Result<Reading> {
        let side = sides.iter().find(|side| side.columns.contains(&pixel.x)).unwrap_or(&sides[0]);
        let gl = self.gl.clone();
        let pass = side.pass(tile);
        let area = tile.area_of_pixel(pixel);
        // The targets are as large as the picture's own, so that every triangle is rasterised alike.
        let targets = match self.probed.take() {
            Some(cached) if cached[0].size == tile.size => cached,
            _ => [Target::rgba32f(&gl, tile.size)?, Target::multisampled(&gl, tile.size, 1)?],
        };
        self.prepare_light(&pass)?;
        let excerpt = side.frame.excerpt(&side.view, tile.picture, pixel);
        let pass = Pass { frame: &excerpt.frame, ..pass };
        let read = gl.confined(Some(area), || -> Result<_> {
            self.draw_scene(&pass, &side.overlays, targets[1].destination())?;
            self.draw_strokes(&side.overlays.strokes, tile, targets[1].destination())?;
            let mut reader = PixelReader { renderer: self, target: &targets[0], area, pass };
            let (identity, instances_by_id) = reader.draw(DebugQuery::default())?;
            let batch = (identity.x as usize).checked_sub(1).and_then(|at| instances_by_id.get(at));
            let element = batch.and_then(|(at, _)| excerpt.element(*at, identity.y as usize));
            let Some(element) = element else { return Ok(None) };
            let alone = side.frame.alone(&element);
            let pass = Pass { frame: &alone, ..pass };
            PixelReader { pass, ..reader }.fragment(element, identity).map(Some)
        });
        let color = Vec4::from(targets[1].read_floats(area)[0]).xyz() * 255.0;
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
        let pass = Pass { query: DebugQuery { min_alpha: MIN_ALPHA, ..query }, ..self.pass };
        let instances_by_id = self.renderer.surfaces.draw_debug_output(&pass)?;
        Ok((Vec4::from(self.target.read_floats(self.area)[0]).as_dvec4(), instances_by_id))
    }

    fn read_output(&mut self, output: DebugOutput, query: DebugQuery) -> Result<DVec4> {
        Ok(self.draw(DebugQuery { output, ..query })?.0)
    }

    /// The contribution of one source and term. Zero if the scene's own light filter leaves it out.
    fn contribution(&mut self, source: LightSource, term: Option<Term>) -> Result<DVec3> {
        let shown = self.pass.query.light_filter;
        if !shown.keeps(source) || term.zip(shown.term).is_some_and(|(a, b)| a != b) {
            return Ok(DVec3::ZERO);
        }
        let light_filter = LightFilter { source: Some(source), term: term.or(shown.term) };
        Ok(self
            .read_output(DebugOutput::Light, DebugQuery { light_filter, ..DebugQuery::default() })?
            .xyz())
    }

    fn fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        if element.surface.shader().is_some() {
            return self.custom_fragment(element, identity);
        }
        let shown = self.pass.query;
        let material = &element.surface;
        let count = if material.model == Model::Unlit {
            0
        } else {
            self.pass.frame.render_scene.lights.len()
        };
        let light = self.read_output(DebugOutput::Light, shown)?;
        let mut maps = Vec::new();
        for (slot, map) in
            TextureSlot::ALL.into_iter().filter_map(|slot| Some((slot, material.map(slot)?)))
        {
            maps.extend(self.map(slot, map)?);
        }
        Ok(Fragment {
            depth: identity.z,
            is_front: identity.w > 0.5,
            normal: self.read_output(DebugOutput::Normal, shown)?.xyz(),
            finish: self.read_output(DebugOutput::PbrParameters, shown)?.xyz(),
            tint: self.read_output(DebugOutput::Tint, shown)?.xyz(),
            alpha: light.w,
            lights: (0..count).map(|index| self.light(index)).collect::<Result<_>>()?,
            environment: self.contribution(LightSource::Environment, None)?,
            emission: self.contribution(LightSource::Emission, None)?,
            linear: light.xyz(),
            graded: self.read_output(DebugOutput::Graded, shown)?.xyz(),
            displayed: self.read_output(DebugOutput::Displayed, shown)?.xyz(),
            maps,
            shader: None,
            element,
        })
    }

    fn custom_fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        let shown = self.pass.query;
        let mut inputs = Vec::new();
        let channels = element.surface.shader().into_iter().flat_map(|shader| &shader.channels);
        for (channel, Channel { name, width, .. }) in channels.enumerate() {
            let value = self.read_output(DebugOutput::Input, DebugQuery { channel, ..shown })?;
            inputs.push((name.clone(), value.to_array()[..*width].into()));
        }
        let output = self.read_output(DebugOutput::Light, shown)?;
        Ok(Fragment {
            depth: identity.z,
            is_front: identity.w > 0.5,
            tint: DVec3::ONE,
            alpha: output.w.clamp(0.0, 1.0),
            emission: output.xyz(),
            linear: output.xyz(),
            graded: output.xyz(),
            displayed: output
                .xyz()
                .map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 }),
            shader: Some(ShaderReading { inputs, output }),
            normal: DVec3::ZERO,
            finish: DVec3::ZERO,
            environment: DVec3::ZERO,
            lights: Vec::new(),
            maps: Vec::new(),
            element,
        })
    }

    fn light(&mut self, index: usize) -> Result<LightReading> {
        let source = LightSource::Light(index);
        let query = DebugQuery {
            light_filter: LightFilter { source: Some(source), term: None },
            ..DebugQuery::default()
        };
        let light_vector = self.read_output(DebugOutput::LightVector, query)?;
        let attenuation = self.read_output(DebugOutput::Attenuation, query)?;
        let [ambient, diffuse, specular] =
            Term::ALL.map(|term| self.contribution(source, Some(term)));
        Ok(LightReading {
            shares: [ambient?, diffuse?, specular?],
            way: light_vector.xyz(),
            distance: light_vector.w,
            reach: attenuation.x,
            cone: attenuation.y,
            lit: attenuation.z,
            axis_cosine: attenuation.w,
            angles: self.read_output(DebugOutput::BrdfTerms, query)?,
            fresnel: self.read_output(DebugOutput::Fresnel, query)?.xyz(),
        })
    }

    /// Reads how a map is sampled. `None` if the shader has no use for the map.
    fn map(&mut self, slot: TextureSlot, map: &TextureBinding) -> Result<Option<MapReading>> {
        let query = DebugQuery { slot: Some(slot), ..DebugQuery::default() };
        let coordinates = self.read_output(DebugOutput::MapCoordinates, query)?;
        if coordinates.w < 0.5 {
            return Ok(None);
        }
        let size = self.read_output(DebugOutput::MapSize, query)?.xy().round().as_uvec2();
        let mut texels = footprint(map, coordinates.xy(), coordinates.z, size);
        for Texel { level, at, value, .. } in &mut texels {
            *value = self.read_output(
                DebugOutput::Texel,
                DebugQuery { texel: at.extend(*level).as_vec3(), ..query },
            )?;
        }
        let value = self.read_output(DebugOutput::MapValue, query)?;
        Ok(Some(MapReading { slot, value, size, level: coordinates.z, texels }))
    }
}

/// The texels that OpenGL's filters weigh, without their values.
fn footprint(map: &TextureBinding, coordinates: DVec2, level: f64, size: UVec2) -> Vec<Texel> {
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
        let exact = coordinates * size.as_dvec2();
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
