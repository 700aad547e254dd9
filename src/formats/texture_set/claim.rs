//! Which files want which maps, and what to say where they disagree.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::name::{Doubt, Name, NameMeaning};
use super::role::{COLOR, NORMAL, NORMAL_DX, Role};
use crate::formats::files::file_name;
use crate::param::{ImageSource, Settings};
use crate::problem::Problem;
use crate::text::tr;

/// A file's claim to the maps of a role, as read from the file's name.
pub struct Claim<'a> {
    pub path: &'a Path,
    pub role: &'static Role,
    pub doubt: Doubt,
    pub kinship: Kinship,
}

/// How the start of a file's name compares with that of the largest set in its folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kinship {
    Same,
    /// The name differs, but the file's set only fills gaps.
    Guest,
    /// The file belongs to another material.
    Stranger,
}

/// A file with the ways to read its name.
struct Candidate<'a> {
    path: &'a Path,
    name: Name,
    meanings: Vec<NameMeaning>,
}

/// The claims that the images' names make. The better claim to a map comes first.
pub fn claims(images: &[PathBuf]) -> Vec<Claim<'_>> {
    let candidates = candidates(images);
    let Some(main) = largest_set(&candidates) else { return Vec::new() };
    // A file with the set's bare name is its colour map if there is no other, and else a preview.
    let (bare, others): (Vec<_>, Vec<_>) =
        candidates.iter().partition(|candidate| candidate.name.is_bare_name_of(&main));
    let mut read: Vec<_> = others
        .iter()
        .filter_map(|candidate| {
            let meaning = candidate.meaning_in(&main)?;
            Some((candidate.path, meaning.role?, meaning))
        })
        .collect();
    read.sort_by_key(|(.., meaning)| meaning.rank);

    let roles_of = |set: &str| {
        Vec::from_iter(
            read.iter().filter(|(.., meaning)| meaning.set == set).map(|(_, role, _)| *role),
        )
    };
    let main_roles = roles_of(&main);
    let is_rival = |role: &&Role| main_roles.iter().any(|known| known.maps == role.maps);
    let claim = |&(path, role, ref meaning): &(_, &'static Role, NameMeaning)| {
        let kinship = if meaning.set == main {
            Kinship::Same
        } else if roles_of(&meaning.set).iter().any(is_rival) {
            Kinship::Stranger
        } else {
            Kinship::Guest
        };
        Claim { path, role, doubt: meaning.doubt, kinship }
    };
    let mut claims: Vec<_> = read.iter().map(claim).collect();
    claims.sort_by_key(|claim| claim.kinship == Kinship::Stranger);
    if let Some(Candidate { path, .. }) = bare.first()
        && !claims.iter().any(|claim| claim.role == &COLOR && claim.kinship != Kinship::Stranger)
    {
        claims.insert(0, Claim { path, role: &COLOR, doubt: Doubt::None, kinship: Kinship::Same });
    }
    claims
}

fn candidates(images: &[PathBuf]) -> Vec<Candidate<'_>> {
    let mut candidates: Vec<_> = images
        .iter()
        .map(|path| {
            let name = Name::of(path);
            Candidate { path, meanings: name.meanings(), name }
        })
        .collect();
    // `door_a` and `door_b` may be two photos. Beside a normal map they are maps.
    let is_normal =
        |meaning: &&NameMeaning| [Some(&NORMAL), Some(&NORMAL_DX)].contains(&meaning.role);
    let meanings = candidates.iter().flat_map(|candidate| &candidate.meanings);
    let with_normals: Vec<_> =
        meanings.filter(is_normal).map(|meaning| meaning.set.clone()).collect();
    for candidate in &mut candidates {
        candidate
            .meanings
            .retain(|meaning| !meaning.is_bare_letter || with_normals.contains(&meaning.set));
    }
    candidates
}

/// The name of the set that most files can belong to, and then most likely do.
fn largest_set(candidates: &[Candidate]) -> Option<String> {
    let mut sizes: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for candidate in candidates {
        for (index, meaning) in candidate.meanings.iter().enumerate() {
            // A name that most likely has no role founds no set.
            if candidate.meanings[0].role.is_some() && meaning.role.is_some() {
                let (possible, likely) = sizes.entry(&meaning.set).or_default();
                *possible += 1;
                *likely += usize::from(index == 0);
            }
        }
    }
    sizes.into_iter().min_by_key(|(_, size)| Reverse(*size)).map(|(name, _)| name.into())
}

impl Candidate<'_> {
    /// The reading that puts the file in `set`, or else its most likely one.
    fn meaning_in(&self, set: &str) -> Option<NameMeaning> {
        let variants =
            || self.name.variant_meanings().into_iter().find(|meaning| meaning.set == set);
        let plain = self.meanings.iter().find(|meaning| meaning.set == set).cloned();
        plain.or_else(variants).or_else(|| self.meanings.first().cloned())
    }
}

impl Claim<'_> {
    /// The warnings about this claim, given a `material` that has what the better claims gave it.
    pub fn conflicts(&self, material: &Settings) -> Vec<Problem> {
        let mut holders: BTreeMap<&Path, Vec<&str>> = BTreeMap::new();
        for map in self.role.maps {
            if let Some(ImageSource::File(holder)) = material.image(map) {
                holders.entry(holder).or_default().push(map.key());
            }
        }
        let name = file_name(self.path);
        let rivalry = |(holder, keys): (&Path, Vec<&str>)| {
            Problem::new(
                tr!(
                    "`{first}` and `{second}` both claim {slot}. The first is used.",
                    first = file_name(holder),
                    second = name,
                    slot = keys.join(" / ")
                ),
                tr!("To use the other, choose it under Texture Set in the window, or with --set."),
            )
        };
        let cause = match (self.kinship, holders.is_empty()) {
            (Kinship::Same, _) | (_, false) => return holders.into_iter().map(rivalry).collect(),
            (Kinship::Guest, _) => {
                tr!("`{name}` is used, though its name puts it in another set.", name = name)
            }
            (Kinship::Stranger, _) => {
                tr!("`{name}` is left out, since its name puts it in another set.", name = name)
            }
        };
        vec![Problem::new(cause, tr!("Put the maps of one material in a folder of their own."))]
    }
}
