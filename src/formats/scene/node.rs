//! A table of parsed TOML, which can blame a problem on one of its keys.

use toml_edit::{Item, TableLike};

use super::{Span, SpannedProblem, value};
use crate::param::KeyProblem;
use crate::problem::Problem;
use crate::text::{excerpt, suggest, tr};

pub type Result<T> = std::result::Result<T, SpannedProblem>;

/// A table in any of TOML's spellings.
#[derive(Clone)]
pub struct Node<'a> {
    pub table: &'a dyn TableLike,
    pub name: &'a str,
    pub span: Span,
}

impl<'a> Node<'a> {
    fn key_span(&self, key: &str) -> Span {
        self.table.key(key).and_then(|key| key.span())
    }

    /// Blames the key's value, or this table if it lacks the key.
    pub fn blame(&self, key: &str, problem: Problem) -> SpannedProblem {
        let span = match self.table.get(key) {
            Some(item) => item.span().or_else(|| self.key_span(key)),
            None => self.span.clone(),
        };
        SpannedProblem { span, problem }
    }

    pub fn blame_key(&self, key: &str, problem: Problem) -> SpannedProblem {
        SpannedProblem { span: self.key_span(key), problem }
    }

    pub fn unknown_key<'k>(
        &self,
        key: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> SpannedProblem {
        let cause =
            tr!("`{key}` is not a key of `{table}`.", key = excerpt(key), table = self.name);
        self.blame_key(key, Problem::new(cause, suggest(key, known)))
    }

    pub fn blame_rule(&self, rule: std::result::Result<(), KeyProblem>) -> Result<()> {
        rule.map_err(|KeyProblem { key, problem }| self.blame(&key, problem))
    }

    pub fn child(&self, key: &'a str) -> Result<Option<Self>> {
        self.table.get(key).map(|item| self.table_at(key, item)).transpose()
    }

    pub fn table_at(&self, key: &'a str, item: &'a Item) -> Result<Self> {
        let table = item.as_table_like().ok_or_else(|| {
            let cure = match key {
                "shape" => tr!("Add a line such as shape = {{ type = \"box\" }}."),
                _ => tr!("Make it one table: a heading in single brackets, or {{ key = value }}."),
            };
            self.blame(key, Problem::new(value::cannot_be(key, item), cure))
        })?;
        Ok(Self { table, name: key, span: item.span().or_else(|| self.key_span(key)) })
    }

    pub fn list(&self, name: &'a str) -> Result<Option<Vec<Self>>> {
        let Some(item) = self.table.get(name) else { return Ok(None) };
        let nodes: Option<Vec<Self>> = match item {
            Item::ArrayOfTables(tables) => {
                Some(tables.iter().map(|table| Self { table, name, span: table.span() }).collect())
            }
            _ => item.as_array().and_then(|values| {
                let tables = values.iter().map(|value| value.as_inline_table());
                tables
                    .map(|table| table.map(|table| Self { table, name, span: table.span() }))
                    .collect()
            }),
        };
        nodes.map(Some).ok_or_else(|| {
            let cure = tr!("Start each one with [[{name}]], in double brackets.", name = name);
            self.blame(name, Problem::new(value::cannot_be(name, item), cure))
        })
    }
}
