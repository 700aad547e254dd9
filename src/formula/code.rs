//! Writes a formula as an expression of doubles, in C++ or in Rust.

use std::f64::consts::PI;

use super::function::{BINARY_NAMES, Binary, UNARY_NAMES, Unary};
use super::{Formulas, Operation};

/// A language that code is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cpp,
    Rust,
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Sum,
    Product,
    Sign,
    Atom,
}

/// The precedence of an expression, and its text.
type Expression = (Precedence, String);

fn bracketed((precedence, text): Expression, least: Precedence) -> String {
    if precedence < least { format!("({text})") } else { text }
}

fn name_in<T: PartialEq>(table: &[(&'static str, T)], function: T) -> &'static str {
    table.iter().find(|(_, known)| *known == function).map_or("", |(name, _)| name)
}

impl Formulas {
    /// The code of one formula. It may need `PI`, and the functions of [`Self::helpers`].
    pub fn code(&self, formula: usize, language: Language) -> String {
        self.expression(self.results[formula], language).1
    }

    /// The definitions of the functions that the formulas use and the language lacks.
    pub fn helpers(&self, language: Language) -> Vec<&'static str> {
        let definition = |operation: &Operation| match (operation, language) {
            (Operation::Unary(Unary::Sign, _), Language::Cpp) => {
                Some("auto sign = [](double x) { return double((x > 0) - (x < 0)); };")
            }
            (Operation::Unary(Unary::Sign, _), Language::Rust) => {
                Some("let sign = |x: f64| if x == 0.0 { 0.0 } else { x.signum() };")
            }
            (Operation::Binary(Binary::Mod, ..), Language::Cpp) => {
                Some("auto modulo = [](double a, double b) { return a - b * std::floor(a / b); };")
            }
            (Operation::Binary(Binary::Mod, ..), Language::Rust) => {
                Some("let modulo = |a: f64, b: f64| a - b * (a / b).floor();")
            }
            (Operation::Unary(Unary::Sin | Unary::Cos, _), Language::Cpp)
                if self.magnifies_rounding() =>
            {
                Some(
                    "auto snap = [](double x) { return std::abs(x) < 1e-14 ? 0.0 : x; }; // sin(PI) has to be 0.",
                )
            }
            (Operation::Unary(Unary::Sin | Unary::Cos, _), Language::Rust)
                if self.magnifies_rounding() =>
            {
                Some(
                    "let snap = |x: f64| if x.abs() < 1e-14 { 0.0 } else { x }; // sin(PI) has to be 0.",
                )
            }
            _ => None,
        };
        let mut helpers = Vec::from_iter(self.operations.iter().filter_map(definition));
        helpers.sort_unstable();
        helpers.dedup();
        helpers
    }

    /// Whether a sine that is off 0 by rounding could become a gap or NaN.
    fn magnifies_rounding(&self) -> bool {
        self.operations.iter().any(|operation| {
            matches!(
                operation,
                Operation::Unary(Unary::Sqrt | Unary::Sign, _)
                    | Operation::Binary(Binary::Power, ..)
            )
        })
    }

    fn expression(&self, index: usize, language: Language) -> Expression {
        let operand = |index| self.expression(index, language);
        let call = |[cpp, rust]: [&str; 2], arguments: &str| match language {
            Language::Cpp => (Precedence::Atom, format!("std::{cpp}({arguments})")),
            Language::Rust => (Precedence::Atom, format!("f64::{rust}({arguments})")),
        };
        match self.operations[index] {
            Operation::Number(PI) => (Precedence::Atom, "PI".into()),
            Operation::Number(number) => (Precedence::Atom, format!("{number:?}")),
            Operation::U => (Precedence::Atom, "u".into()),
            Operation::V => (Precedence::Atom, "v".into()),
            Operation::Unary(Unary::Negate, only) => {
                (Precedence::Sign, format!("-{}", bracketed(operand(only), Precedence::Atom)))
            }
            Operation::Unary(Unary::Sign, only) => {
                (Precedence::Atom, format!("sign({})", operand(only).1))
            }
            Operation::Unary(Unary::Ln, only) => call(["log", "ln"], &operand(only).1),
            Operation::Unary(function, only) => {
                let (precedence, text) =
                    call([name_in(&UNARY_NAMES, function); 2], &operand(only).1);
                let is_snapped =
                    matches!(function, Unary::Sin | Unary::Cos) && self.magnifies_rounding();
                (precedence, if is_snapped { format!("snap({text})") } else { text })
            }
            // Written out twice, nested squares would double the code's length with each level.
            Operation::Binary(Binary::Multiply, left, right) if left == right => {
                call(["pow", "powi"], &format!("{}, 2", operand(left).1))
            }
            Operation::Binary(function, left, right) => {
                let (left, right) = (operand(left), operand(right));
                let arguments = format!("{}, {}", left.1, right.1);
                let (sign, own, of_right) = match function {
                    Binary::Add => ('+', Precedence::Sum, Precedence::Product),
                    Binary::Subtract => ('-', Precedence::Sum, Precedence::Product),
                    Binary::Multiply => ('*', Precedence::Product, Precedence::Sign),
                    Binary::Divide => ('/', Precedence::Product, Precedence::Sign),
                    Binary::Power => return call(["pow", "powf"], &arguments),
                    Binary::Mod => return (Precedence::Atom, format!("modulo({arguments})")),
                    _ => return call([name_in(&BINARY_NAMES, function); 2], &arguments),
                };
                (own, format!("{} {sign} {}", bracketed(left, own), bracketed(right, of_right)))
            }
        }
    }
}
