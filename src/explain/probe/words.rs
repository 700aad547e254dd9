//! Formats a probe as lines of text.

use glam::{DMat4, DVec3};

use super::{Probe, SurfacePoint};
use crate::color::Hex;
use crate::explain::Line;
use crate::explain::check::Finding;
use crate::explain::lines::{color, figure, figures, percent, vector};
use crate::frame::{LightFilter, TextureSlot};
use crate::mesh::Topology;
use crate::render::{Fragment, MapReading};
use crate::scene::material::{AlphaMode, ShadingModel};
use crate::scene::render::ToneMap;
use crate::text::{excerpt, number, significant, tr};

fn bytes(shown: DVec3) -> DVec3 {
    (shown * 255.0).round()
}

pub(super) fn in_bytes(shown: DVec3) -> Line {
    Line::code(format!("× 255 → {}", vector(bytes(shown)))).with_swatch(Hex::nearest(shown))
}

impl Probe<'_> {
    fn shown(&self) -> DVec3 {
        DVec3::from(self.reading.color.map(f64::from)) / 255.0
    }

    pub fn lines(&self, findings: &[&Finding]) -> Vec<Line> {
        let pixel = self.reading.pixel;
        let hex = Hex::nearest(self.shown());
        let title = tr!(
            "Pixel ({x}, {y}) is {color}, {hex}",
            x = pixel.x,
            y = pixel.y,
            color = vector(bytes(self.shown())),
            hex = hex
        );
        let mut lines = vec![Line::heading(title).with_swatch(hex)];
        lines.push(Line::prose(self.subject()));
        lines.extend(self.remarks().into_iter().map(Line::prose));
        lines.extend(findings.iter().map(|finding| Line::prose(finding.message())));
        if let Some((fragment, spot)) = self.hit() {
            lines.extend(self.shader_lines());
            if fragment.element.material.covers_screen() {
                return lines;
            }
            lines.extend(self.lobe_lines(fragment));
            lines.extend(self.surface_lines(fragment, spot));
            lines.extend(self.layer_lines(fragment));
            lines.extend(self.occlusion_lines());
            for (light, reading) in self.lights() {
                lines.extend(self.light_lines(fragment, &light, reading));
            }
            if fragment.shader.is_none() {
                lines.extend(self.color_lines(fragment));
            }
            for map in &fragment.maps {
                lines.extend(self.map_lines(fragment, map));
            }
            if !fragment.element.material.moves_vertices() {
                lines.extend(space_lines(spot));
            }
        } else if let Some(floor) = &self.reading.floor {
            lines.extend(self.floor_lines(floor));
            lines.extend(self.occlusion_lines());
        }
        lines
    }

    fn subject(&self) -> String {
        let render_scene = &self.reading.frame.render_scene;
        let Some(Fragment { element, .. }) = &self.reading.fragment else {
            return if render_scene
                .environment
                .as_ref()
                .is_some_and(|environment| environment.is_background)
            {
                tr!("No object is here. Behind the objects is the environment.")
            } else {
                tr!(
                    "No object is here. The background is {color}.",
                    color = vector(bytes(render_scene.background))
                )
            };
        };
        let mut name = excerpt(self.scene.name(element.id));
        name.extend(self.node.iter().map(|node| format!(" › {}", excerpt(node))));
        name.extend(self.part.iter().map(|part| format!(" ({})", excerpt(part))));
        match element.mesh_asset.mesh.topology() {
            Topology::Triangles => {
                tr!("{name}, triangle {index}", name = name, index = element.index)
            }
            Topology::Lines => tr!("{name}, line {index}", name = name, index = element.index),
            Topology::Points => tr!("{name}, point {index}", name = name, index = element.index),
        }
    }

    /// Remarks on why the picture holds more, or something other, than the formulas give.
    pub(super) fn remarks(&self) -> Vec<String> {
        let render_scene = &self.reading.frame.render_scene;
        let fragment = self.reading.fragment.as_ref();
        let debug_settings = &render_scene.debug_settings;
        let mut remarks = Vec::new();
        if !render_scene.injected_bugs.is_empty() {
            let names =
                Vec::from_iter(debug_settings.mistakes.iter().map(|mistake| mistake.label()))
                    .join(", ");
            remarks.push(tr!("It is drawn with a mistake: {names}.", names = names));
        }
        let has_backdrop =
            render_scene.environment.as_ref().is_some_and(|environment| environment.is_background);
        let expected = fragment
            .map(|fragment| fragment.displayed)
            .or((!has_backdrop).then_some(render_scene.background));
        let differs = expected
            .is_some_and(|expected| (expected - self.shown()).abs().max_element() > 1.5 / 255.0);
        let blended = fragment.filter(|fragment| {
            fragment.element.material.alpha == AlphaMode::Blend && fragment.alpha < 1.0
        });
        remarks.extend(match (fragment, blended) {
            (Some(_), _) if debug_settings.view_mode.is_data() => Some(tr!(
                "The picture shows a view. The numbers below are those of the shaded surface."
            )),
            (_, Some(fragment)) => Some(tr!(
                "The surface's alpha is {alpha}, so {share} of the colour comes from behind it.",
                alpha = figure(fragment.alpha),
                share = percent(1.0 - fragment.alpha)
            )),
            _ => differs.then(|| tr!("An overlay, a lamp or the floor's shadow lies over it.")),
        });
        remarks.extend(
            fragment.filter(|_| debug_settings.light_filter != LightFilter::default()).map(|_| {
                tr!("The view shows only a part of the light, and the other shares count as 0.")
            }),
        );
        remarks
    }

    fn surface_lines(&self, fragment: &Fragment, spot: &SurfacePoint) -> Vec<Line> {
        let material = &fragment.element.material;
        let corners = spot.vertices.iter().map(|at| at.to_string());
        let mut lines = vec![
            Line::heading(tr!("Surface")),
            Line::code(format!("{} = {}", tr!("vertices"), Vec::from_iter(corners).join(", "))),
            Line::code(format!("{} = {}", tr!("position"), vector(spot.in_world))),
        ];
        lines.extend(spot.uv.map(|uv| Line::code(format!("uv = {}", figures(uv.to_array())))));
        lines.extend(spot.normal.map(|normal| Line::code(format!("n = {}", vector(normal)))));
        lines.extend(spot.mesh_normal.filter(|_| material.map(TextureSlot::Normal).is_some()).map(
            |normal| {
                Line::code(tr!("n without the normal map = {normal}", normal = vector(normal)))
            },
        ));
        lines.push(Line::code(format!("v = {}", vector(spot.to_eye))));
        if material.model == ShadingModel::Pbr {
            let [metallic, roughness, _] = fragment.pbr_parameters.to_array().map(figure);
            lines.push(Line::code(format!("metallic = {metallic}, roughness = {roughness}")));
        }
        if fragment.shader.is_some() {
            lines.extend(material.is_displaced().then(|| {
                Line::prose(tr!(
                    "These are the mesh's own values near the pixel. The shader's are under Inputs."
                ))
            }));
            return lines;
        }
        let remarks = [
            (!fragment.is_front).then(|| tr!("This is a back face, so its normal is turned round.")),
            (material.model == ShadingModel::Unlit).then(|| tr!("It is unlit, so no light changes it.")),
            (material.model != ShadingModel::Unlit && material.per_vertex).then(|| {
                tr!("Light is worked out at the vertices. Each number below is blended between them on its own, so the products are not exact.")
            }),
            (material.model != ShadingModel::Unlit && fragment.lights.is_empty()).then(|| tr!("No light shines.")),
        ];
        lines.extend(remarks.into_iter().flatten().map(Line::prose));
        lines
    }

    fn color_lines(&self, fragment: &Fragment) -> Vec<Line> {
        let render_scene = &self.reading.frame.render_scene;
        let material = &fragment.element.material;
        let share = |name: String, light: DVec3| {
            Line::code(format!("{name} = {}", color(light))).with_swatch(self.swatch(light))
        };
        let mut lines = vec![Line::heading(tr!("From light to colour"))];
        if material.model == ShadingModel::Unlit {
            let [diffuse, tint] = [material.color.as_dvec3(), fragment.tint].map(color);
            lines.push(share(
                format!("diffuse × diffuse_map = {diffuse} × {tint}"),
                fragment.emission,
            ));
        } else {
            lines.extend([
                share(
                    tr!("lights"),
                    fragment.lights.iter().flat_map(|light| light.contributions).sum(),
                ),
                share(
                    if material.transmits() {
                        tr!("environment and what is behind")
                    } else {
                        tr!("environment")
                    },
                    fragment.environment,
                ),
                share(tr!("emission"), fragment.emission),
                share(tr!("sum"), fragment.linear),
            ]);
        }
        let exposure = f64::from(render_scene.grading.exposure);
        let steps = [
            (exposure != 1.0).then(|| {
                (
                    tr!("× exposure {exposure}", exposure = figure(exposure)),
                    fragment.linear * exposure,
                )
            }),
            match render_scene.grading.tone_map {
                ToneMap::None => None,
                ToneMap::Neutral => Some((tr!("Neutral tone map"), fragment.graded)),
                ToneMap::Aces => Some((tr!("ACES tone map"), fragment.graded)),
            },
            (fragment.graded.max_element() > 1.0)
                .then(|| (tr!("clipped at 1"), fragment.graded.min(DVec3::ONE))),
            Some(match render_scene.gamma().encodings {
                0 => (tr!("not encoded"), fragment.displayed),
                _ => (tr!("encoded as sRGB"), fragment.displayed),
            }),
        ];
        let steps = steps.into_iter().flatten();
        lines.extend(steps.map(|(name, value)| Line::code(format!("{name} → {}", color(value)))));
        lines.push(in_bytes(fragment.displayed));
        lines
    }

    fn map_lines(&self, fragment: &Fragment, reading: &MapReading) -> Vec<Line> {
        let material = &fragment.element.material;
        let render_scene = &self.reading.frame.render_scene;
        let Some(map) = material.map(reading.slot) else { return Vec::new() };
        let is_decoded = reading.slot.is_color() && render_scene.gamma().decodes_maps;
        let line = |start: String, value: glam::DVec4| {
            let (text, shown) = if reading.slot.is_one_number() {
                (figure(value[map.channel]), DVec3::splat(value[map.channel]))
            } else if value.w < 1.0 {
                (figures(value.to_array()), value.truncate())
            } else {
                (vector(value.truncate()), value.truncate())
            };
            let shown =
                if is_decoded { crate::color::ColorSpace::Srgb.encode(shown) } else { shown };
            Line::code(start + &text).with_swatch(Hex::nearest(shown))
        };
        let about = tr!(
            "{image}, {width} × {height}, at mip level {level}. Texels are counted from the top left.",
            image = map.image.source,
            width = reading.size.x,
            height = reading.size.y,
            level = figure(if map.sampling.filter.needs_mipmaps() {
                reading.level.max(0.0)
            } else {
                0.0
            })
        );
        let mut lines =
            vec![Line::heading(reading.slot.map_param(material.model).key()), Line::prose(about)];
        lines.extend(is_decoded.then(|| Line::prose(tr!("The values are decoded from sRGB."))));
        lines.extend(reading.texels.iter().map(|texel| {
            let start = tr!(
                "{weight} × level {level} [{x}, {y}] ",
                weight = format!("{:.3}", texel.weight),
                level = texel.level,
                x = texel.at.x,
                y = texel.at.y
            );
            line(start, texel.value)
        }));
        lines.push(line(format!("{} = ", tr!("filtered")), reading.value));
        lines
    }
}

fn space_lines(spot: &SurfacePoint) -> Vec<Line> {
    let positions = [
        (tr!("model"), format_coordinates(spot.in_model.as_ref())),
        (tr!("world"), format_coordinates(spot.in_world.as_ref())),
        (tr!("view"), format_coordinates(spot.in_view.as_ref())),
        (tr!("clip"), format_coordinates(spot.in_clip.as_ref())),
        ("NDC".into(), format_coordinates(spot.in_ndc.as_ref())),
        ("gl_FragCoord".into(), format_coordinates(spot.on_screen.as_ref())),
    ];
    let mut lines = vec![Line::heading(tr!("From the model to the screen"))];
    lines.extend(positions.map(|(name, place)| Line::code(format!("{name} = ({place})"))));
    lines.push(Line::heading(tr!("Matrices, a column to a line")));
    for (name, matrix) in ["model", "view", "projection"].into_iter().zip(spot.matrices) {
        lines.extend(as_glsl(name, matrix).map(Line::code));
    }
    lines
}

/// Formats coordinates with the six digits that a depth needs.
fn format_coordinates<const N: usize>(numbers: &[f64; N]) -> String {
    numbers
        .map(|value| number(if value.abs() < 1e-9 { 0.0 } else { significant(value, 6) }))
        .join(", ")
}

/// Formats a matrix as GLSL, which is also valid C++ with GLM.
fn as_glsl(name: &str, matrix: DMat4) -> impl Iterator<Item = String> {
    let columns = matrix.to_cols_array_2d().into_iter().zip([",", ",", ",", ");"]);
    let columns =
        columns.map(move |(column, end)| format!("  {}{end}", format_coordinates(&column)));
    std::iter::once(format!("mat4 {name} = mat4(")).chain(columns)
}
