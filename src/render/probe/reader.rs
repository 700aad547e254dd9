//! Draws one pixel once for each value that the probe reports.

use glam::{DVec2, DVec3, DVec4, UVec2, Vec4, Vec4Swizzles};

use super::footprint::footprint;
use super::reading::{
    FloorReading, Fragment, LayerReading, LightReading, Lobe, MapReading, Reading, ShaderReading,
    Texel,
};
use super::tracing;
use crate::frame::{
    Element, LightFilter, LightSource, Term, TextureBinding, TextureSlot, ViewMode,
};
use crate::gl::{Area, Gl, Target};
use crate::problem::Result;
use crate::render::anti_aliasing::{AntiAliaser, AntiAliasing};
use crate::render::debug::output::{DebugOutput, DebugQuery};
use crate::render::passes::values::InstanceIndices;
use crate::render::pipeline::Pipeline;
use crate::render::side::Side;
use crate::render::viewpoint::Viewpoint;
use crate::scene::material::ShadingModel;
use crate::shader::Channel;

/// A blended surface with less alpha changes no pixel.
const MIN_ALPHA: f32 = 1.0 / 512.0;

/// Reads pixels, and keeps its render targets from one to the next.
pub struct Probe {
    gl: Gl,
    /// One target for debug outputs, and one for the colour.
    targets: Option<[Target; 2]>,
}

/// Draws one pixel again and again, for one debug output at a time.
struct PixelReader<'a> {
    pipeline: &'a mut Pipeline,
    target: &'a Target,
    area: Area,
    viewpoint: Viewpoint<'a>,
}

impl Probe {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), targets: None }
    }

    pub fn free_targets(&mut self) {
        self.targets = None;
    }

    pub fn read(
        &mut self,
        pipeline: &mut Pipeline,
        anti_aliaser: &mut AntiAliaser,
        (side, viewpoint): (&Side, Viewpoint),
        pixel: UVec2,
    ) -> Result<Reading> {
        let gl = &self.gl;
        let tile = &viewpoint.tile;
        let area = tile.area_of_pixel(pixel);
        // The targets are as large as the picture's own, so that every triangle is rasterised alike.
        let targets = match self.targets.take() {
            Some(cached) if cached[0].size == tile.size => cached,
            _ => [Target::rgba32f(gl, tile.size)?, Target::flat(gl, tile.size)?],
        };
        pipeline.prepare_lighting(&viewpoint)?;
        let excerpt = side.frame.excerpt(&side.view, tile.picture, pixel);
        let viewpoint = Viewpoint { frame: &excerpt.frame, ..viewpoint };
        let read = gl.confined(Some(area), || -> Result<_> {
            let color = targets[1].destination();
            anti_aliaser.draw(AntiAliasing::Off, &viewpoint, color, |viewpoint, into| {
                pipeline.draw_scene(viewpoint, &side.overlays, into)
            })?;
            pipeline.draw_strokes(&side.overlays.strokes, tile, color)?;
            let mut reader = PixelReader { pipeline, target: &targets[0], area, viewpoint };
            let (identity, instances_by_id) = reader.draw(DebugQuery::default())?;
            let batch = (identity.x as usize).checked_sub(1).and_then(|at| instances_by_id.get(at));
            let element = batch.and_then(|(at, _)| excerpt.element(*at, identity.y as usize));
            let Some(element) = element else { return Ok((None, reader.floor()?)) };
            let alone = side.frame.alone(&element);
            let viewpoint = Viewpoint { frame: &alone, ..viewpoint };
            Ok((Some(PixelReader { viewpoint, ..reader }.fragment(element, identity)?), None))
        });
        let color = Vec4::from(targets[1].read_floats(area)[0]).xyz() * 255.0;
        self.targets = Some(targets);
        let (fragment, floor) = read?;
        Ok(Reading {
            frame: side.frame.clone(),
            occlusion_range: viewpoint.occlusion.and_then(|view| view.range),
            view: side.view,
            size: tile.picture,
            pixel,
            color: color.to_array().map(|channel| channel.round() as u8),
            fragment,
            floor,
        })
    }
}

impl PixelReader<'_> {
    /// A query with the scene's own light filter.
    fn shown(&self) -> DebugQuery {
        let light_filter = self.viewpoint.frame.render_scene.debug_settings.light_filter;
        DebugQuery { light_filter, ..DebugQuery::default() }
    }

    fn draw(&mut self, query: DebugQuery) -> Result<(DVec4, InstanceIndices)> {
        let query = DebugQuery { min_alpha: MIN_ALPHA, ..query };
        let instances_by_id =
            self.pipeline.draw_debug_output(&self.viewpoint, query, self.target.destination())?;
        Ok((Vec4::from(self.target.read_floats(self.area)[0]).as_dvec4(), instances_by_id))
    }

    fn read_output(&mut self, output: DebugOutput, query: DebugQuery) -> Result<DVec4> {
        Ok(self.draw(DebugQuery { output, ..query })?.0)
    }

    /// The contribution of one source and term. Zero if the scene's own light filter leaves it out.
    fn contribution(&mut self, source: LightSource, term: Option<Term>) -> Result<DVec3> {
        let shown = self.shown().light_filter;
        if !shown.keeps(source) || term.zip(shown.term).is_some_and(|(a, b)| a != b) {
            return Ok(DVec3::ZERO);
        }
        let light_filter = LightFilter { source: Some(source), term: term.or(shown.term) };
        Ok(self
            .read_output(DebugOutput::Light, DebugQuery { light_filter, ..DebugQuery::default() })?
            .xyz())
    }

    fn fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        if element.material.shader().is_some() {
            return self.custom_fragment(element, identity);
        }
        let shown = self.shown();
        let material = &element.material;
        let count = if material.model == ShadingModel::Unlit {
            0
        } else {
            self.viewpoint.frame.render_scene.lights.len()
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
            pbr_parameters: self.read_output(DebugOutput::PbrParameters, shown)?.xyz(),
            sky_visibility: match material.model {
                ShadingModel::Unlit => DVec2::ONE,
                _ => self.read_output(DebugOutput::SkyVisibility, shown)?.xy(),
            },
            tint: self.read_output(DebugOutput::Tint, shown)?.xyz(),
            alpha: light.w,
            lights: (0..count)
                .map(|index| self.light(index, material.layers().is_some()))
                .collect::<Result<_>>()?,
            environment: self.contribution(LightSource::Environment, None)?,
            emission: self.contribution(LightSource::Emission, None)?,
            linear: light.xyz(),
            graded: self.read_output(DebugOutput::Graded, shown)?.xyz(),
            displayed: self.read_output(DebugOutput::Displayed, shown)?.xyz(),
            maps,
            lobes: (material.model == ShadingModel::Pbr)
                .then(|| self.lobes(shown.light_filter))
                .transpose()?,
            layers: material.layers().map(|_| self.layers()).transpose()?,
            shader: None,
            element,
        })
    }

    /// Reads the floor, if the picture shows it at the pixel.
    fn floor(mut self) -> Result<Option<FloorReading>> {
        let render_scene = &self.viewpoint.frame.render_scene;
        let query = DebugQuery { is_of_floor: true, ..DebugQuery::default() };
        if render_scene.floor.is_none()
            || render_scene.debug_settings.view_mode != ViewMode::Shaded
            || self.read_output(DebugOutput::Identity, query)?.x == 0.0
        {
            return Ok(None);
        }
        let mut visibilities = Vec::new();
        for index in 0..render_scene.lights.len() {
            let light_filter = LightFilter { source: Some(LightSource::Light(index)), term: None };
            let query = DebugQuery { light_filter, ..query };
            visibilities.push(self.read_output(DebugOutput::Attenuation, query)?.z);
        }
        let sky_visibility = self.read_output(DebugOutput::SkyVisibility, query)?.xy();
        let sky_visibility = self.viewpoint.occlusion.map(|_| sky_visibility);
        Ok(Some(FloorReading { visibilities, sky_visibility }))
    }

    fn custom_fragment(mut self, element: Element, identity: DVec4) -> Result<Fragment> {
        let shown = self.shown();
        let mut inputs = Vec::new();
        let channels =
            element.material.shader().into_iter().flat_map(|shader| &shader.stages.channels);
        for (channel, Channel { name, width }) in channels.enumerate() {
            let value = self.read_output(DebugOutput::Input, DebugQuery { channel, ..shown })?;
            inputs.push((crate::glsl::as_written(name), value.to_array()[..*width].into()));
        }
        let output = self.read_output(DebugOutput::Light, shown)?;
        let executor = &mut self.pipeline.executor;
        let trace = tracing::of_fragment(executor, &self.viewpoint, shown, self.target, self.area)?;
        let corners = tracing::of_corners(executor, &self.viewpoint, shown)?;
        Ok(Fragment {
            depth: identity.z,
            is_front: identity.w > 0.5,
            sky_visibility: DVec2::ONE,
            tint: DVec3::ONE,
            alpha: output.w.clamp(0.0, 1.0),
            emission: output.xyz(),
            linear: output.xyz(),
            graded: output.xyz(),
            displayed: output
                .xyz()
                .map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 }),
            shader: Some(ShaderReading { inputs, output, trace, corners }),
            normal: DVec3::ZERO,
            pbr_parameters: DVec3::ZERO,
            environment: DVec3::ZERO,
            lights: Vec::new(),
            maps: Vec::new(),
            lobes: None,
            layers: None,
            element,
        })
    }

    fn lobes(&mut self, light_filter: LightFilter) -> Result<[DVec3; 5]> {
        let mut shares = [DVec3::ZERO; Lobe::ALL.len()];
        for (channel, share) in shares.iter_mut().enumerate() {
            let query = DebugQuery { light_filter, channel, ..DebugQuery::default() };
            *share = self.read_output(DebugOutput::Lobe, query)?.xyz();
        }
        Ok(shares)
    }

    fn layers(&mut self) -> Result<LayerReading> {
        let mut read = |output| self.read_output(output, DebugQuery::default());
        let dielectric = read(DebugOutput::Dielectric)?;
        let clearcoat = read(DebugOutput::Clearcoat)?;
        let sheen = read(DebugOutput::Sheen)?;
        let film = read(DebugOutput::Film)?;
        let anisotropy = read(DebugOutput::Anisotropy)?;
        let transmission = read(DebugOutput::Transmission)?;
        let behind = read(DebugOutput::LightBehind)?;
        Ok(LayerReading {
            dielectric_f0: dielectric.xyz(),
            specular_factor: dielectric.w,
            clearcoat: clearcoat.x,
            clearcoat_roughness: clearcoat.y,
            clearcoat_fresnel: clearcoat.z,
            sheen_color: sheen.xyz(),
            sheen_roughness: sheen.w,
            iridescence: film.x,
            film_thickness: film.y,
            anisotropy: anisotropy.w,
            stretch_direction: anisotropy.xyz(),
            transmission: transmission.x,
            path_length: transmission.y,
            transmittance: read(DebugOutput::Transmittance)?.xyz(),
            light_behind: behind.xyz(),
            share_from_behind: behind.w,
        })
    }

    fn light(&mut self, index: usize, has_layers: bool) -> Result<LightReading> {
        let source = LightSource::Light(index);
        let query = DebugQuery {
            light_filter: LightFilter { source: Some(source), term: None },
            ..DebugQuery::default()
        };
        let light_vector = self.read_output(DebugOutput::LightVector, query)?;
        let attenuation = self.read_output(DebugOutput::Attenuation, query)?;
        let [ambient, diffuse, specular] =
            Term::ALL.map(|term| self.contribution(source, Some(term)));
        let fresnel = self.read_output(DebugOutput::Fresnel, query)?;
        let shown = self.shown().light_filter;
        let layers = if has_layers {
            let lobes = self.lobes(LightFilter { source: Some(source), term: shown.term })?;
            let lobes = if shown.keeps(source) { lobes } else { Default::default() };
            Some((self.read_output(DebugOutput::LayerTerms, query)?, lobes))
        } else {
            None
        };
        Ok(LightReading {
            contributions: [ambient?, diffuse?, specular?],
            to_light: light_vector.xyz(),
            distance: light_vector.w,
            attenuation: attenuation.x,
            cone: attenuation.y,
            visibility: attenuation.z,
            axis_cosine: attenuation.w,
            brdf_terms: self.read_output(DebugOutput::BrdfTerms, query)?,
            fresnel: fresnel.xyz(),
            ambient_weight: fresnel.w,
            layers,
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
