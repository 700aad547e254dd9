//! The sheets that wait for the user: questions, the save and export forms, and a comparison.

mod folders;
mod form;
mod options;
mod question;
mod stack;
mod submission;

pub use form::{Form, FormContext};
pub use options::Purpose;
pub use question::{Answer, Question};
pub use stack::Modals;
pub use submission::Prepared;
