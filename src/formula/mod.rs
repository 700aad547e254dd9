//! Formulas of `u` and `v`, as a surface has them.
//!
//! A formula is a list of arithmetic operations and nothing else, so it cannot loop or read a file. The
//! parser is our own, since errors need their place, and the operations are also written out as code.

mod code;
mod evaluator;
mod function;
mod parser;
#[cfg(test)]
mod tests;

pub use code::Language;
pub use evaluator::Evaluator;

use crate::problem::Result;
use function::{Binary, Unary};

/// One step of a formula. Its operands are the indices of earlier steps.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Number(f64),
    U,
    V,
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

/// Some formulas, which share the steps that they have in common.
#[derive(Clone, Debug, Default)]
pub struct Formulas {
    operations: Vec<Operation>,
    /// The last step of each formula.
    results: Vec<usize>,
}

impl Formulas {
    /// Parses a formula and appends it.
    pub fn add(&mut self, text: &str) -> Result<()> {
        let result = parser::parse(text, true, self)?;
        self.results.push(result);
        Ok(())
    }

    /// The value of a formula without variables, such as `2*pi`.
    pub fn constant(text: &str) -> Result<f64> {
        let mut formulas = Self::default();
        let result = parser::parse(text, false, &mut formulas)?;
        formulas.results.push(result);
        let mut evaluator = Evaluator::new(&formulas, &[0.0]);
        evaluator.run(0.0);
        Ok(evaluator.result(0)[0].value)
    }

    /// Whether u, and whether v, is the whole argument of some sine or cosine.
    pub fn angles(&self) -> [bool; 2] {
        [Operation::U, Operation::V].map(|variable| {
            self.operations.iter().any(|operation| {
                matches!(operation, Operation::Unary(Unary::Sin | Unary::Cos, argument) if self.operations[*argument] == variable)
            })
        })
    }

    pub fn operation_count(&self) -> usize {
        self.operations.len()
    }

    /// The index of an operation, which is appended unless it is there.
    fn intern(&mut self, operation: Operation) -> usize {
        self.operations.iter().position(|known| *known == operation).unwrap_or_else(|| {
            self.operations.push(operation);
            self.operations.len() - 1
        })
    }
}
