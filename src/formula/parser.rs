//! Parses a formula, by recursive descent.

use std::f64::consts::{E, PI, TAU};

use super::function::{BINARY_NAMES, Binary, UNARY_NAMES, Unary};
use super::{Formulas, Operation};
use crate::problem::{Problem, Result};
use crate::text::{excerpt, grouped, suggest, tr};

const MAX_LENGTH: usize = 1000;
const MAX_NESTING: usize = 100;
const CONSTANTS: [(&str, f64); 4] = [("pi", PI), ("π", PI), ("tau", TAU), ("e", E)];
const VARIABLES: [(&str, Operation); 2] = [("u", Operation::U), ("v", Operation::V)];

struct Parser<'a> {
    letters: Vec<char>,
    next: usize,
    depth: usize,
    has_variables: bool,
    formulas: &'a mut Formulas,
}

/// Adds the operations of `text` to `formulas`, and returns the index of the last.
pub fn parse(text: &str, has_variables: bool, formulas: &mut Formulas) -> Result<usize> {
    let length = text.chars().count();
    if length > MAX_LENGTH {
        let cause = tr!(
            "The formula has {found} characters, and the limit is {limit}.",
            found = grouped(length as u64),
            limit = grouped(MAX_LENGTH as u64)
        );
        return Err(Problem::new(cause, tr!("Shorten it.")));
    }
    let letters = text.chars().map(plain).collect();
    let mut parser = Parser { letters, next: 0, depth: 0, has_variables, formulas };
    let result = parser.sum()?;
    parser.peek().map_or(Ok(result), |_| Err(parser.unexpected()))
}

/// The ASCII form of a sign that comes from a typeset page or a Chinese keyboard.
fn plain(letter: char) -> char {
    match letter {
        '−' | '–' => '-',
        '×' | '·' | '⋅' => '*',
        '÷' => '/',
        '（' => '(',
        '）' => ')',
        '，' => ',',
        _ => letter,
    }
}

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, item)| *item)
}

impl Parser<'_> {
    /// The next character that is no space.
    fn peek(&mut self) -> Option<char> {
        while self.letters.get(self.next).is_some_and(|letter| letter.is_whitespace()) {
            self.next += 1;
        }
        self.letters.get(self.next).copied()
    }

    /// Takes `sign` if it comes next.
    fn take(&mut self, sign: &str) -> bool {
        self.peek();
        let is_next = self.letters[self.next..].starts_with(&Vec::from_iter(sign.chars()));
        self.next += if is_next { sign.chars().count() } else { 0 };
        is_next
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> String {
        let taken = self.letters[self.next..].iter().take_while(|letter| is_wanted(**letter));
        let word = String::from_iter(taken);
        self.next += word.chars().count();
        word
    }

    fn binary(&mut self, function: Binary, left: usize, right: usize) -> usize {
        // A square is common, and a product is far quicker than a power.
        let is_square =
            function == Binary::Power && self.formulas.operations[right] == Operation::Number(2.0);
        self.formulas.intern(if is_square {
            Operation::Binary(Binary::Multiply, left, left)
        } else {
            Operation::Binary(function, left, right)
        })
    }

    /// Operands that `signs` join from left to right.
    fn chain(
        &mut self,
        signs: [(&str, Binary); 2],
        operand: fn(&mut Self) -> Result<usize>,
    ) -> Result<usize> {
        let mut left = operand(self)?;
        while let Some((_, function)) = signs.into_iter().find(|(sign, _)| self.take(sign)) {
            let right = operand(self)?;
            left = self.binary(function, left, right);
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<usize> {
        self.chain([("+", Binary::Add), ("-", Binary::Subtract)], |parser| {
            parser.chain([("*", Binary::Multiply), ("/", Binary::Divide)], Self::signed)
        })
    }

    /// A power with any signs before it. As in mathematics, `-u^2` is `-(u^2)`.
    fn signed(&mut self) -> Result<usize> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            let cause = tr!("The formula is nested more than {limit} deep.", limit = MAX_NESTING);
            return Err(Problem::new(cause, tr!("Shorten it.")));
        }
        let result = if self.take("-") {
            let operand = self.signed()?;
            self.formulas.intern(Operation::Unary(Unary::Negate, operand))
        } else if self.take("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(result)
    }

    fn power(&mut self) -> Result<usize> {
        let base = self.atom()?;
        let exponent = if self.take("^") || self.take("**") {
            self.signed()?
        } else if self.take("²") {
            self.formulas.intern(Operation::Number(2.0))
        } else {
            return Ok(base);
        };
        Ok(self.binary(Binary::Power, base, exponent))
    }

    fn atom(&mut self) -> Result<usize> {
        match self.peek() {
            Some('(') => {
                let start = self.next;
                match self.arguments()?[..] {
                    [inner] => Ok(inner),
                    _ => Err(Problem::new(
                        tr!("The bracket at character {place} holds a comma.", place = start + 1),
                        tr!("Write a decimal fraction with a point, such as 0.5."),
                    )),
                }
            }
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if letter.is_alphabetic() => self.name(),
            _ => Err(self.missing_operand()),
        }
    }

    /// The formulas in the bracket that opens next.
    fn arguments(&mut self) -> Result<Vec<usize>> {
        let place = self.next + 1;
        self.next += 1;
        let mut arguments = vec![self.sum()?];
        while self.take(",") {
            arguments.push(self.sum()?);
        }
        if self.take(")") {
            Ok(arguments)
        } else if self.peek().is_some() {
            Err(self.unexpected())
        } else {
            let cause = tr!("The bracket at character {place} is never closed.", place = place);
            Err(Problem::new(cause, tr!("Add a `)`.")))
        }
    }

    fn number(&mut self) -> Result<usize> {
        let mut digits = self.take_while(|letter| letter.is_ascii_digit() || letter == '.');
        if let ['e' | 'E', '0'..='9', ..] | ['e' | 'E', '+' | '-', '0'..='9', ..] =
            self.letters[self.next..]
        {
            digits.extend(&self.letters[self.next..self.next + 2]);
            self.next += 2;
            digits += &self.take_while(|letter| letter.is_ascii_digit());
        }
        let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| {
            Problem::new(
                tr!("`{text}` is not a number.", text = excerpt(&digits)),
                tr!("Write a decimal fraction with a point, such as 0.5."),
            )
        })?;
        Ok(self.formulas.intern(Operation::Number(number)))
    }

    fn name(&mut self) -> Result<usize> {
        let place = self.next + 1;
        let name = self.take_while(|letter| letter.is_alphabetic() || letter.is_ascii_digit());
        let variables = if self.has_variables { &VARIABLES[..] } else { &[] };
        if let Some(operation) =
            named(variables, &name).or(named(&CONSTANTS, &name).map(Operation::Number))
        {
            return Ok(self.formulas.intern(operation));
        }
        let (unary, binary) = (named(&UNARY_NAMES, &name), named(&BINARY_NAMES, &name));
        if unary.is_none() && binary.is_none() {
            let known = (variables.iter().map(|(name, _)| *name))
                .chain(["pi", "e"])
                .chain(UNARY_NAMES.map(|(name, _)| name))
                .chain(BINARY_NAMES.map(|(name, _)| name));
            let cause = tr!(
                "`{name}` at character {place} is not a name that this formula knows.",
                name = excerpt(&name),
                place = place
            );
            let is_variable = name.chars().count() == 1 || !name.is_ascii() || name == "Math";
            let cure = if is_variable {
                tr!(
                    "The only variables are u and v, and a range has none. Write a number for anything else, and leave out `x =` and `Math.`."
                )
            } else {
                suggest(&name, known)
            };
            return Err(Problem::new(cause, cure));
        }
        let arguments = if self.peek() == Some('(') { self.arguments()? } else { Vec::new() };
        match (unary, binary, &arguments[..]) {
            (Some(function), _, &[only]) => {
                Ok(self.formulas.intern(Operation::Unary(function, only)))
            }
            (_, Some(function), &[left, right]) => Ok(self.binary(function, left, right)),
            _ => Err(Problem::new(
                tr!(
                    "`{name}` at character {place} lacks its brackets, or has the wrong number of arguments.",
                    name = name,
                    place = place
                ),
                tr!(
                    "Write it as {example}.",
                    example = format!("{name}({})", if unary.is_some() { "u" } else { "u, v" })
                ),
            )),
        }
    }

    fn missing_operand(&mut self) -> Problem {
        let cause = match self.peek() {
            None => tr!("The formula ends where a number or a name has to follow."),
            Some(found) => tr!(
                "A number or a name is missing before `{found}` at character {place}.",
                found = found,
                place = self.next + 1
            ),
        };
        Problem::new(cause, tr!("A formula has numbers, names, brackets and + - * / ^."))
    }

    /// The error for what follows a complete operand and is no operator.
    fn unexpected(&mut self) -> Problem {
        let found = self.peek().unwrap_or_default();
        let cure = match found {
            ',' => tr!("Write a decimal fraction with a point, such as 0.5."),
            _ if found.is_alphanumeric() || found == '(' => {
                tr!("Write a product with `*`, such as 2*pi.")
            }
            _ => tr!("A formula has numbers, names, brackets and + - * / ^."),
        };
        let place = self.next + 1;
        let cause = if found.is_alphanumeric() || found == '(' {
            tr!(
                "An operator is missing before `{found}` at character {place}.",
                found = found,
                place = place
            )
        } else {
            tr!(
                "`{found}` at character {place} does not belong there.",
                found = found,
                place = place
            )
        };
        Problem::new(cause, cure)
    }
}
