//! `shapelight render --output-dir`: a picture of each of many inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::formats::image::StillFormat;
use crate::formats::{files, writing};
use crate::frame::Opened;
use crate::output::Shot;
use crate::problem::{Plain, Problem, Result};
use crate::progress::Progress;

/// Each picture's name: the input's stem, or as much more of its path as tells it from the others.
fn picture_names(inputs: &[PathBuf]) -> Vec<String> {
    let candidates = Vec::from_iter(inputs.iter().enumerate().map(|(index, input)| {
        let whole = files::absolute(input);
        let (stem, name) =
            (whole.file_stem().unwrap_or_default().to_string_lossy(), files::file_name(&whole));
        let folder = whole.parent().map(files::file_name).unwrap_or_default();
        [
            stem.to_string(),
            name.clone(),
            format!("{folder}-{stem}"),
            format!("{name}-{}", index + 1),
        ]
        .map(|name| name.replace(':', "-"))
    }));
    let mut users = HashMap::<&String, Vec<usize>>::new();
    for (index, names) in candidates.iter().enumerate() {
        names.iter().for_each(|name| users.entry(name).or_default().push(index));
    }
    let name = |(index, names): (usize, &[String; 4])| {
        let is_own = |name: &&String| users[*name].iter().all(|user| *user == index);
        format!("{}.png", names.iter().find(is_own).unwrap_or(&names[3]))
    };
    candidates.iter().enumerate().map(name).collect()
}

/// Prints each path that is written. A bad input does not stop the others. Returns whether all were written.
pub fn render_all(
    inputs: &[PathBuf],
    folder: &Path,
    open: impl Fn(&Path) -> Result<(Opened, Shot)>,
) -> Result<bool> {
    std::fs::create_dir_all(folder).map_err(|error| writing::unwritable(folder, &error))?;
    let write = |path: &Path, png: &[u8]| {
        writing::write_whole(path, |out| out.write_all(png))?;
        super::printing::print(|out| writeln!(out, "{}", Plain(&path.to_string_lossy())))
    };
    let (mut policies, mut replacements, mut is_complete) = (Vec::new(), Vec::new(), true);
    let mut report = |input: &Path, outcome: Result<()>| {
        if let Err(problem) = outcome {
            is_complete = false;
            Problem { place: problem.place.or(Some(input.display().to_string())), ..problem }
                .print("error");
        }
    };
    for (input, name) in inputs.iter().zip(picture_names(inputs)) {
        let path = folder.join(name);
        let outcome = open(input).and_then(|(opened, shot)| {
            policies.push(opened.overwrite_policy());
            let (picture, notices) = shot.draw(&Progress::default())?;
            notices.iter().for_each(|notice| notice.print("warning"));
            let mut png = Vec::new();
            StillFormat::Png
                .write(&picture, &mut png)
                .map_err(|error| writing::unwritable(&path, &error))?;
            // A file that is there may be a map of an input that has yet to be read.
            if path.exists() {
                replacements.push((input, path, png));
                return Ok(());
            }
            write(&path, &png)
        });
        report(input, outcome);
    }
    for (input, path, png) in replacements {
        report(
            input,
            policies
                .iter()
                .try_for_each(|policy| policy.check(&path))
                .and_then(|()| write(&path, &png)),
        );
    }
    Ok(is_complete)
}
