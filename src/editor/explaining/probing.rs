//! The pixel probe: its position, card and arrows. The render thread reads the pixel with each
//! frame.

use glam::{DVec2, DVec3, dvec2};

use crate::editor::Editor;
use crate::editor::gizmos::{Screen, Tool};
use crate::explain::Line;
use crate::explain::probe::Probe;
use crate::frame::Stroke;
use crate::render::Reading;

/// The length in pixels of an arrow that is perpendicular to the view direction.
const LENGTH: f64 = 90.0;
/// How many of the brightest lights get arrows. More would clutter the view.
const MAX_LIGHTS: usize = 3;

/// An arrow's colour, and its letter as a polyline with coordinates from about −1 to 1.
type Mark = ([f32; 3], &'static [[f64; 2]]);
const NORMAL: Mark = (
    [0.35, 0.65, 1.0],
    &[[-0.8, 1.0], [-0.8, -1.0], [-0.8, -0.5], [0.0, -1.0], [0.8, -0.6], [0.8, 1.0]],
);
const LIGHT: Mark = ([1.0, 0.92, 0.3], &[[-0.3, -1.8], [-0.3, 0.7], [0.4, 1.0]]);
const REFLECTION: Mark =
    ([1.0, 0.45, 0.75], &[[-0.5, 1.0], [-0.5, -1.0], [-0.5, -0.3], [0.1, -1.0], [0.8, -0.9]]);
const EYE: Mark = ([1.0; 3], &[[-0.9, -1.0], [0.0, 1.0], [0.9, -1.0]]);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Crosshair,
    Picked(DVec2),
}

/// The probed pixel, and what the renderer last read there.
#[derive(Default)]
pub struct Probing {
    place: Option<Place>,
    reading: Option<Box<Reading>>,
}

impl Editor {
    pub fn is_probing(&self) -> bool {
        self.explaining.probing.place.is_some()
    }

    pub(in crate::editor) fn take_probe(&mut self) {
        self.tool = Tool::Probe;
        self.explaining.probing.place.get_or_insert(Place::Crosshair);
    }

    pub(in crate::editor) fn probe_at(&mut self, at: DVec2) {
        self.explaining.probing.place = Some(Place::Picked(at));
    }

    pub(in crate::editor) fn probe_at_crosshair_in_flight(&mut self) {
        if self.is_probing() && self.navigator.is_flying() {
            self.explaining.probing.place = Some(Place::Crosshair);
        }
    }

    pub(in crate::editor) fn stop_probing(&mut self) {
        self.explaining.probing = Probing::default();
        self.tool = if self.tool == Tool::Probe { Tool::Turn } else { self.tool };
    }

    pub(in crate::editor) fn probed(&self) -> Option<DVec2> {
        self.explaining.probing.place.map(|place| match place {
            Place::Crosshair => self.viewport / 2.0,
            Place::Picked(at) => at.clamp(DVec2::ZERO, self.viewport - 1.0),
        })
    }

    pub(in crate::editor) fn take_reading(&mut self, reading: Option<Box<Reading>>) {
        self.explaining.probing.reading = reading.filter(|_| self.is_probing());
    }

    fn probe(&self) -> Option<Probe<'_>> {
        let shown = self.shown.as_ref()?;
        Some(Probe::new(
            &shown.scene,
            &shown.render_scene,
            self.explaining.probing.reading.as_ref()?,
        ))
    }

    pub(super) fn probe_lines(&self) -> Vec<Line> {
        let findings = if self.are_findings_current() { self.findings() } else { Vec::new() };
        // The status bar has the rest, and the card has no room for all.
        let lines = |probe: Probe| {
            probe.lines(&probe.concerning(findings.iter().copied()).take(3).collect::<Vec<_>>())
        };
        self.probe().map(lines).unwrap_or_default()
    }

    pub(in crate::editor) fn probe_strokes(&self) -> Vec<Stroke> {
        let Some(at) = self.probed() else { return Vec::new() };
        let ring = |step: u32| {
            at + 6.0 * DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0)
        };
        let mut strokes: Vec<_> =
            (0..16).map(|step| Stroke::line(ring(step), ring(step + 1), 0.8, EYE.0)).collect();
        let probe = self.probe();
        let Some((probe, spot)) =
            probe.as_ref().and_then(|probe| Some((probe, probe.spot.as_ref()?)))
        else {
            return strokes;
        };
        // The view vector points at the camera, so the ring is its arrow, seen from the tip.
        strokes.extend(letter(EYE, at + dvec2(-13.0, 13.0)));
        let mut lights = probe.lights();
        let brightness = |terms: [DVec3; 3]| (terms[1] + terms[2]).element_sum();
        lights.sort_by(|a, b| {
            brightness(b.1.contributions).total_cmp(&brightness(a.1.contributions))
        });
        let mut arrows = Vec::from_iter(spot.normal.map(|normal| (normal, NORMAL)));
        for (_, read) in lights.into_iter().take(MAX_LIGHTS) {
            arrows.push((read.to_light, LIGHT));
            let mirror =
                spot.normal.filter(|_| read.brdf_terms.x > 0.0).and_then(DVec3::try_normalize);
            arrows.extend(mirror.map(|normal| ((-read.to_light).reflect(normal), REFLECTION)));
        }
        let screen = Screen { view: probe.reading.view, size: self.viewport };
        let length = LENGTH * screen.units_per_pixel(spot.in_world);
        for (direction, mark) in arrows {
            let tip = spot.in_world + direction * length;
            strokes.extend(screen.arrow(spot.in_world, tip, mark.0));
            let beyond =
                screen.pixel(tip).map(|tip| tip + (tip - at).normalize_or(DVec2::X) * 26.0);
            strokes.extend(beyond.into_iter().flat_map(|place| letter(mark, place)));
        }
        strokes
    }
}

fn letter((color, points): Mark, middle: DVec2) -> impl Iterator<Item = Stroke> {
    let place = move |point: [f64; 2]| middle + 4.0 * DVec2::from(point);
    points.windows(2).map(move |ends| Stroke::line(place(ends[0]), place(ends[1]), 0.9, color))
}
