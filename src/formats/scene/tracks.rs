//! Reads a scene's `[[track]]` tables.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use toml_edit::Item;

use super::node::{Node, Result};
use super::paths::References;
use super::value;
use crate::param::{AnyParam, Value};
use crate::problem::Problem;
use crate::scene::track::{self, INTERPOLATION, TARGET, TIMES, VALUES};
use crate::scene::{Id, Scene, Track};
use crate::text::{excerpt, tr};

/// Adds the tracks to a scene whose other tables have been read.
pub fn read(root: &Node, scene: &mut Scene) -> Result<()> {
    let Some(nodes) = root.list("track")? else { return Ok(()) };
    track::check_count(nodes.len()).map_err(|problem| root.blame("track", problem))?;
    let references = References::new(scene);
    let mut paths = HashSet::new();
    let mut tracks = Vec::new();
    for node in &nodes {
        let track = read_one(node, &references)?;
        let path = references.spell_target(&track.target);
        if !paths.insert(path.clone()) {
            let cause = tr!("`{path}` has two tracks.", path = excerpt(&path));
            return Err(node.blame(TARGET.key(), Problem::new(cause, tr!("Join their keyframes."))));
        }
        tracks.push(Arc::new(track));
    }
    scene.tracks = tracks;
    scene.check_keyframes().map_err(|(id, problem)| {
        let index = scene.tracks.iter().position(|track| track.id == id);
        nodes[index.unwrap_or(0)].blame(VALUES, problem)
    })
}

fn read_one(node: &Node, references: &References) -> Result<Track> {
    let keys = [TARGET.key(), TIMES.key(), VALUES, INTERPOLATION.key()];
    if let Some((key, _)) = node.table.iter().find(|(key, _)| !keys.contains(key)) {
        return Err(node.unknown_key(key, keys));
    }
    let item = |key: &str| {
        node.table.get(key).ok_or_else(|| {
            let cause = tr!("This {table} has no `{key}`.", table = node.name, key = key);
            node.blame(
                key,
                Problem::new(cause, tr!("A track needs `target`, `times` and `values`.")),
            )
        })
    };
    let single = |param: &AnyParam| {
        value::read(param, item(param.key())?, Path::new(""))
            .map_err(|problem| node.blame(param.key(), problem))
    };
    let list = |key: &str, param: &AnyParam| {
        let item = item(key)?;
        let values = item.as_array().ok_or_else(|| {
            Problem::new(
                value::cannot_be(key, item),
                tr!("Use a list, with one entry for each keyframe."),
            )
        });
        let read = |entry: &toml_edit::Value| {
            value::read(param, &Item::Value(entry.clone()), Path::new(""))
        };
        let values = values.and_then(|values| {
            values.iter().map(read).collect::<crate::problem::Result<Vec<Value>>>()
        });
        values.map_err(|problem| node.blame(key, problem))
    };

    let path = TARGET.typed(&single(&TARGET)?).unwrap_or_default();
    let target = references.target(&path).map_err(|problem| node.blame(TARGET.key(), problem))?;
    let times = Vec::from_iter(list(TIMES.key(), &TIMES)?.iter().map(|time| TIMES.typed(time)));
    track::check_times(&times).map_err(|problem| node.blame(TIMES.key(), problem))?;
    let values = list(VALUES, &target.param)?;
    let interpolation =
        node.table.contains_key(INTERPOLATION.key()).then(|| single(&INTERPOLATION));
    let interpolation = interpolation.transpose()?.map(|word| INTERPOLATION.typed(&word));
    let track = Track { id: Id::unique(), target, times, values, interpolation };
    track.check_values().map_err(|problem| node.blame(VALUES, problem))?;
    Ok(track)
}
