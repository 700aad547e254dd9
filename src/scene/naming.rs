//! Finding an item of a list as users name it: by its index or its name.

use foldhash::HashMap;

use super::NAME;
use crate::param::{ItemRef, Settings};
use crate::problem::{Problem, Result};
use crate::text::{excerpt, number, suggest, tr};

pub fn find_named(list: &str, wanted: &str, names: &[Option<&str>]) -> Result<usize> {
    let matches: Vec<usize> = match wanted.parse() {
        Ok(index) if index < names.len() => vec![index],
        _ => (0..names.len()).filter(|index| names[*index] == Some(wanted)).collect(),
    };
    let name = excerpt(wanted);
    let cause = match matches[..] {
        [index] => return Ok(index),
        [] => tr!("The scene has no {list} `{name}`.", list = list, name = name),
        _ => tr!("More than one {list} is called `{name}`.", list = list, name = name),
    };
    let may_be_typo =
        matches.is_empty() && wanted.parse::<i64>().is_err() && names.iter().any(Option::is_some);
    let cure = match names.len() {
        0 => tr!("Its list is empty. Set the whole list: {list}=[{{…}}].", list = list),
        _ if may_be_typo => suggest(wanted, names.iter().flatten().copied()),
        count => tr!("Use an index from 0 to {last}.", last = count - 1),
    };
    Err(Problem::new(cause, cure))
}

/// The names of a list's items, for many lookups.
pub struct NameIndex<'a> {
    list: &'static str,
    names: Vec<Option<&'a str>>,
    /// Each name's index, or `None` if several items have it.
    indices: HashMap<&'a str, Option<usize>>,
}

impl<'a> NameIndex<'a> {
    pub fn new(list: &'static str, items: impl Iterator<Item = &'a Settings>) -> Self {
        let names = Vec::from_iter(items.map(|settings| settings.text(&NAME)));
        let mut indices = HashMap::default();
        for (index, name) in names.iter().enumerate().filter_map(|(at, name)| Some((at, (*name)?)))
        {
            indices.entry(name).and_modify(|known| *known = None).or_insert(Some(index));
        }
        Self { list, names, indices }
    }

    pub fn find(&self, item: &ItemRef) -> Result<usize> {
        match item {
            ItemRef::Name(name) => match self.indices.get(&**name) {
                Some(Some(index)) => Ok(*index),
                _ => find_named(self.list, name, &self.names),
            },
            ItemRef::Index(index) => find_named(self.list, &number(*index), &self.names),
        }
    }

    /// The item for a step of a `--set` path, in which an index goes before a name.
    pub fn find_step(&self, step: &str) -> Result<usize> {
        self.index_in(step).map_or_else(|| self.find(&ItemRef::Name(step.into())), Ok)
    }

    fn index_in(&self, text: &str) -> Option<usize> {
        text.parse().ok().filter(|index| *index < self.names.len())
    }

    /// The item's name, if that can stand for no other item.
    pub fn unique_name(&self, index: usize) -> Option<&'a str> {
        self.names[index].filter(|name| {
            self.indices[name].is_some() && !name.is_empty() && self.index_in(name).is_none()
        })
    }
}
