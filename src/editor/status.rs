//! What the window says: title, readout, status bar and messages.

use super::Editor;
use super::gizmos::Tool;
use crate::problem::Problem;
use crate::text::{brief, fixed, grouped, rounded, tr};

/// The most messages that the panel shows. Older ones leave it, though they stay on standard error.
const MAX_NOTICES: usize = 4;

impl Editor {
    pub fn title(&self) -> String {
        let mark = if self.has_unsaved_changes() { "*" } else { "" };
        match self.document.label.name.as_str() {
            "" => format!("{mark}Shapelight"),
            name => format!("{name}{mark} – Shapelight"),
        }
    }

    pub fn readout(&self) -> [String; 2] {
        let camera = self.navigator.pose.camera;
        let [x, y, z] = camera.position.to_array().map(|coordinate| fixed(coordinate, 3));
        let lens = match camera.height {
            Some(height) => tr!("Height {height}", height = brief(height)),
            None => tr!("FOV {fov}°", fov = rounded(camera.fov, 1)),
        };
        [
            tr!("Position ({x}, {y}, {z})", x = x, y = y, z = z),
            tr!(
                "Yaw {yaw}°  Pitch {pitch}°  {lens}",
                yaw = fixed(camera.yaw, 3),
                pitch = fixed(camera.pitch, 3),
                lens = lens
            ),
        ]
    }

    pub fn hint(&self) -> String {
        if let Some(news) = &self.news {
            return news.clone();
        }
        if let Some(legend) = self.legend() {
            return legend;
        }
        match (self.subject().map(|subject| subject.axes.is_some()), self.tool) {
            (_, Tool::Probe) => tr!(
                "Click: probe a pixel · WASD: probe at the crosshair · Drag a lamp: move it · Esc: close"
            ),
            (None, _) => {
                tr!("Click: select · Drag: orbit · Shift-drag: pan · Right-drag: look · WASD: fly")
            }
            (Some(true), Tool::Turn) => tr!(
                "Drag the object or a ring: turn · Ctrl: snap · Drag elsewhere: orbit · WASD: fly"
            ),
            (Some(true), Tool::Move) => {
                tr!("Drag the object or an arrow: move · Ctrl: snap · Drag elsewhere: orbit")
            }
            (Some(true), Tool::Scale) => tr!(
                "Drag the ring: scale · Drag a knob: stretch · Ctrl: snap · Drag elsewhere: orbit"
            ),
            (Some(false), Tool::Scale) => {
                tr!("Drag the ring: change the light's cone, reach or intensity · Ctrl: snap")
            }
            (Some(false), _) => tr!(
                "Drag the lamp or a handle: place and aim the light · Ctrl: snap · Drag elsewhere: orbit"
            ),
        }
    }

    pub fn activity(&self) -> String {
        match self.progress().filter(|_| self.exporting.job.is_some()) {
            Some(fraction) => format!("{:.0}% · {}", fraction * 100.0, self.exporting.title),
            None => tr!("Working…"),
        }
    }

    pub fn statistics(&self) -> String {
        let Some(render_scene) = self.render_scene() else { return String::new() };
        let points: usize = render_scene
            .batches
            .iter()
            .map(|batch| batch.mesh_asset.mesh.points.len() * batch.instances.len())
            .sum();
        let mut parts = Vec::from_iter(
            (points > 0).then(|| tr!("{count} points", count = grouped(points as u64))),
        );
        parts.extend(
            (points == 0 || render_scene.triangles > 0)
                .then(|| tr!("{count} triangles", count = grouped(render_scene.triangles))),
        );
        parts.extend(self.interactive_quality.is_last_frame_simplified.then(|| tr!("simplified")));
        parts.push(match self.samples {
            0 | 1 => tr!("MSAA off"),
            given if given == render_scene.samples => tr!("{given}× MSAA", given = given),
            given => {
                tr!("{given}× MSAA ({asked} asked)", given = given, asked = render_scene.samples)
            }
        });
        let rate = self.frame_rate.per_second.filter(|_| self.is_moving());
        parts.extend(rate.map(|rate| tr!("{rate} fps", rate = rate.round())));
        parts.join(" · ")
    }

    pub fn report(&mut self, problem: Problem) {
        self.add_notice(problem, "error");
        self.has_error = true;
    }

    /// Shows a warning about something that was done all the same.
    pub fn warn(&mut self, problem: Problem) {
        self.has_error &= !self.notices.is_empty();
        self.add_notice(problem, "warning");
    }

    fn add_notice(&mut self, problem: Problem, severity: &str) {
        if !self.notices.contains(&problem) {
            problem.print(severity);
            self.notices.push(problem);
            self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
        }
    }

    pub fn notice(&self) -> String {
        self.notices.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n")
    }

    pub fn dismiss_notices(&mut self) {
        self.notices.clear();
    }
}
