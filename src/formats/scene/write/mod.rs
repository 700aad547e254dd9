//! Writes a scene by changing the text that it was read from, as little as possible.

mod lists;
mod splice;
mod tables;
#[cfg(test)]
mod tests;
mod wanted;

use std::collections::HashMap;
use std::path::Path;

use toml_edit::{Document, Item, Table};

use super::paths::References;
use super::{Digest, MAX_MEBIBYTES, SceneText};
use crate::formats::files;
use crate::formats::writing::OverwritePolicy;
use crate::problem::Result;
use crate::scene::{Id, Scene, camera, render};
use crate::text::tr;
use lists::Listed;
use splice::Splice;
use tables::{Pairs, Patch};
use wanted::Wanted;
pub use wanted::lines;

/// The text that a scene was opened from. Every save starts from it, so an object that is
/// deleted, saved and brought back has its comments again.
pub struct Original {
    text: SceneText,
    /// The index of each object, light and track in its list in the text.
    indices: HashMap<Id, usize>,
}

impl Original {
    /// Pairs `text` with the `scene` that was read from it.
    pub fn new(text: SceneText, scene: &Scene) -> Self {
        let objects = scene.objects.iter().map(|object| object.id).zip(0..);
        let lights = scene.lights().iter().map(|light| light.id).zip(0..);
        let tracks = scene.tracks.iter().map(|track| track.id).zip(0..);
        Self { text, indices: objects.chain(lights).chain(tracks).collect() }
    }

    /// Saves the scene atomically, and never as a file that could not be opened again.
    pub fn save(&self, scene: &Scene, path: &Path) -> Result<Digest> {
        OverwritePolicy::new(scene, []).without_reading_models().check(path)?;
        let text = self.rewritten(scene, path)?;
        files::check_length(text.to_utf8().len() as u64, MAX_MEBIBYTES, tr!("Split the scene."))
            .map_err(|problem| problem.at(&text.name))?;
        text.read(&[])?;
        text.write(path)
    }

    /// The text of `scene`, for a file at `path`.
    pub fn rewritten(&self, scene: &Scene, path: &Path) -> Result<SceneText> {
        let name = path.display().to_string();
        let path = Some(files::absolute(path));
        let mut new = SceneText { name, path, text: String::new(), read_digest: None, ..self.text };
        let is_crlf = self.text.text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let old = [newline, &self.text.text].concat();
        let document =
            Document::parse(old.as_str()).map_err(|error| self.text.syntax_error(&error))?;
        let folder = &new.folder();
        let old_folder = self.text.path.is_some().then(|| self.text.folder());
        let mut patch = Patch { text: Splice::new(&old, newline), folder, old_folder };
        self.patch_root(&mut patch, document.as_table(), scene)?;
        new.text = patch.text.finish().split_once('\n').unwrap_or_default().1.into();
        Ok(new)
    }

    fn patch_root(&self, patch: &mut Patch, root: &Table, scene: &Scene) -> Result<()> {
        let mut pairs = Pairs::default();
        let camera = scene.camera.as_ref().map(|camera| Wanted::new(camera::PARAMS, camera));
        let mut at = patch
            .section(root, root.get("version").and_then(Item::span).unwrap_or_default().start)
            .end;
        for (name, wanted) in
            [("camera", camera), ("render", Some(Wanted::new(render::PARAMS, &scene.render)))]
        {
            match (root.get(name), wanted) {
                // An empty camera differs from none, and dotted keys cannot spell one.
                (item, Some(wanted))
                    if wanted.values.is_empty()
                        && name == "camera"
                        && item.is_none_or(is_dotted) =>
                {
                    if let Some(item) = item {
                        patch.remove(item, &mut pairs);
                    }
                    pairs.added.push((None, "camera = {}".into()));
                }
                (Some(item), Some(wanted)) => {
                    patch.child(item, &format!("{name}."), &wanted, &mut pairs)?;
                    let section = item.as_table().and_then(|table| patch.sections(table).pop());
                    at = section.map_or(at, |section| section.end);
                }
                (Some(item), None) => patch.remove(item, &mut pairs),
                (None, Some(wanted)) => {
                    let new = wanted.under_heading(&format!("[{name}]"), patch.folder)?;
                    patch.text.insert_section(at, patch.text.with_old_newlines(&new));
                }
                (None, None) => {}
            }
        }

        let index = |id| self.indices.get(&id).copied();
        let references = &References::new(scene);
        let objects: Vec<_> = scene
            .objects
            .iter()
            .map(|object| (index(object.id), Wanted::object(object, references)))
            .collect();
        let lights: Vec<_> = scene
            .lights()
            .iter()
            .map(|light| (index(light.id), Wanted::light(light, references)))
            .collect();
        patch_list(patch, root, "object", &objects, &mut pairs)?;
        patch_list(patch, root, "light", &lights, &mut pairs)?;
        let tracks =
            scene.tracks.iter().map(|track| (index(track.id), Wanted::track(track, references)));
        patch_list(patch, root, "track", &Vec::from_iter(tracks), &mut pairs)?;
        match (root.get("light").filter(|item| item.is_array()), &scene.lights) {
            (Some(item), None) => patch.remove(item, &mut pairs),
            (None, Some(lights)) if lights.is_empty() => {
                pairs.added.push((None, "light = []".into()))
            }
            _ => {}
        }
        patch.change_lines(root, pairs);
        Ok(())
    }
}

fn is_dotted(item: &Item) -> bool {
    item.as_table().is_some_and(Table::is_dotted)
}

fn patch_list(
    patch: &mut Patch,
    root: &Table,
    name: &str,
    items: &[Listed],
    pairs: &mut Pairs,
) -> Result<()> {
    let heading = format!("[[{name}]]");
    let item = root.get(name);
    if let Some(list) = item.and_then(Item::as_array_of_tables) {
        return patch.headed_list(list, &heading, items);
    }
    if let Some(list) =
        item.and_then(Item::as_array).filter(|list| !list.is_empty() || items.is_empty())
    {
        return patch.bracketed_list(list, items);
    }
    if let Some(empty) = item {
        patch.remove(empty, pairs);
    }
    for (_, wanted) in items {
        let new = wanted.under_heading(&heading, patch.folder)?;
        patch.text.insert_section(patch.text.last_line_end(), patch.text.with_old_newlines(&new));
    }
    Ok(())
}
