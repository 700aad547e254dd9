//! The debug overlays that are drawn over the surfaces, in the window and in saved pictures alike.

mod arrows;
mod labels;
mod layout;
mod marks;
mod numbers;
mod skeleton;
mod vectors;

use std::sync::Arc;

use glam::DVec2;

pub use labels::Label;
pub use layout::Layout;
pub use vectors::VECTOR_COLORS;

use super::{Frame, InstanceTransform, MeshAsset, Screen, Stroke, View};

/// The geometry of a frame's debug overlays.
#[derive(Default)]
pub struct Overlays {
    /// The normal arrows, as a mesh of lines that objects can hide.
    pub arrows: Option<(Arc<MeshAsset>, InstanceTransform)>,
    pub strokes: Vec<Stroke>,
    pub labels: Vec<Label>,
    pub layout: Option<Layout>,
}

impl Frame {
    /// Builds the overlays for a picture of `size` logical pixels.
    pub fn overlays(&self, view: &View, size: DVec2) -> Overlays {
        let debug_settings = &self.render_scene.debug_settings;
        let laid = &self.laid();
        let mut overlays = Overlays {
            arrows: debug_settings.normal_arrows.then(|| arrows::of_normals(laid, view)).flatten(),
            layout: debug_settings.uv_layout.then(|| Layout::new(laid, size)).flatten(),
            ..Overlays::default()
        };
        if debug_settings.vertex_numbers {
            overlays.strokes = numbers::of_vertices(laid, view, size);
        }
        let screen = Screen { view: *view, size };
        if debug_settings.skeleton {
            overlays.strokes.extend(skeleton::strokes(self, &screen));
        }
        for (id, point) in &debug_settings.pins {
            vectors::add(self, &screen, (*id, *point), &mut overlays);
        }
        overlays.labels.extend(labels::names(self, &screen).chain(labels::captions(self, size)));
        overlays.strokes.extend(marks::open_edges(self, &screen));
        if let Some(layout) = &overlays.layout {
            overlays.strokes.retain(|stroke| !layout.covers(stroke));
            overlays.strokes.extend(layout.rim());
        }
        marks::add(self, &screen, &mut overlays);
        labels::separate(&mut overlays.labels);
        if let Some(x) = self.divider().map(|share| (share * size.x).round()) {
            let ends = [0.0, size.y].map(|y| DVec2::new(x, y));
            overlays.strokes.push(Stroke::line(ends[0], ends[1], 1.0, [1.0; 3]));
        }
        overlays
    }

    /// Where the mistakes start, as a share of the width, if the picture has two sides.
    pub fn divider(&self) -> Option<f64> {
        let debug_settings = &self.render_scene.debug_settings;
        (!debug_settings.mistakes.is_empty() && debug_settings.split > 0.0)
            .then_some(debug_settings.split)
    }
}
