mod camera;
mod commands;
mod endurance;
mod explaining;
mod fields;
mod handles;
mod history;
mod interactive_quality;
mod materials;
mod models;
mod persistence;
mod random;
mod shading;
mod shapes;
mod watching;

use std::time::Duration;

use glam::dvec2;

use super::*;

const NONE: Modifiers = Modifiers { shift: false, control: false, alt: false };
const CENTRE: DVec2 = dvec2(500.0, 400.0);
const CORNER: DVec2 = dvec2(900.0, 700.0);

fn opened(input: impl Into<std::ffi::OsString>) -> Editor {
    opened_with(Places::default(), input)
}

/// An editor that has opened the scene `text`, which lacks only its `version` line.
fn with_scene(text: &str) -> Editor {
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&file, format!("version = 1\n{text}")).unwrap();
    opened(file.path())
}

fn opened_with(places: Places, input: impl Into<std::ffi::OsString>) -> Editor {
    let mut editor = Editor::new(Arc::new(|| ()), places);
    editor.resize(CENTRE * 2.0);
    editor.open(Request::of(input));
    editor.settle();
    editor
}

impl Editor {
    fn settle(&mut self) {
        while self.is_working()
            || self.saving.job.is_some()
            || self.recovery.is_writing()
            || self.measuring.job.is_some()
            || self.is_checking()
            || self.is_rereading()
        {
            std::thread::sleep(Duration::from_millis(1));
            self.collect();
        }
    }

    fn pass(&mut self, seconds: f64) {
        self.advance(self.advanced_at + Duration::from_secs_f64(seconds));
    }

    fn stroke(&mut self, button: Button, modifiers: Modifiers, from: DVec2, to: DVec2) -> bool {
        self.press(button, modifiers, from);
        (1..=4).for_each(|step| self.drag(modifiers, from.lerp(to, f64::from(step) / 4.0)));
        self.release(button, to)
    }

    fn camera(&self) -> crate::scene::Camera {
        self.navigator.pose.camera
    }

    fn field(&self, label: &str) -> Field {
        self.fields().into_iter().find(|field| field.label == label).unwrap()
    }

    fn names(&self) -> Vec<String> {
        self.list_rows().into_iter().map(|row| row.name).collect()
    }
}
