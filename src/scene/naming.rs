//! Finding an item of a list as users name it: by its index or its name.

use crate::problem::{Problem, Result};
use crate::text::{excerpt, suggest, tr};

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
