//! Formulas that were typed and refused. Their fields keep them, to be mended or to come true with another range.

use super::storing;
use crate::editor::document::Document;
use crate::editor::field::{Address, Control, Field};
use crate::param::Value;

/// The refused formulas of the selection, each as its row shows it, and as a value.
#[derive(Default)]
pub struct Drafts {
    refused: Vec<(Field, Value)>,
    /// The document's revision after the last input to the sidebar.
    revision: u64,
}

impl Drafts {
    pub fn keep(&mut self, field: Field, typed: (usize, String), value: Value, refusal: String) {
        let Control::Formulas(mut texts) = field.control.clone() else { return };
        texts[typed.0] = typed.1;
        self.refused.push((
            Field { control: Control::Formulas(texts), refusal, can_reset: true, ..field },
            value,
        ));
    }

    pub fn forget(&mut self, address: &Address) {
        self.refused.retain(|(field, _)| field.address != *address);
    }

    pub fn clear(&mut self) {
        self.refused.clear();
    }

    /// Drops the drafts if anything but the sidebar has changed the scene, as Undo does.
    pub fn follow(&mut self, document: &Document) {
        if document.revision() != self.revision {
            self.clear();
        }
    }

    /// Stores those that the scene takes by now.
    pub fn retry(&mut self, document: &mut Document) {
        if document.revision() != self.revision {
            self.refused.retain_mut(|(field, value)| {
                let outcome = storing::store(field, Some(value.clone()), None, document);
                outcome.map_err(|problem| field.refusal = problem.sentences()).is_err()
            });
        }
        self.revision = document.revision();
    }

    /// The draft of a row if there is one, and else the row.
    pub fn shown(&self, field: Field) -> Field {
        let draft = self.refused.iter().find(|(draft, _)| draft.address == field.address);
        draft.map_or(field, |(draft, _)| draft.clone())
    }
}
