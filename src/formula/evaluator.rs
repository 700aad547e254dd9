//! Evaluates formulas with their derivatives, by forward-mode automatic differentiation.

use glam::DVec2;

use super::function::Binary;
use super::{Formulas, Operation};

/// A value, and its derivatives by `u` and `v`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dual {
    pub value: f64,
    pub gradient: DVec2,
}

/// Evaluates formulas for some fixed values of `u`, and one `v` after the other. What does not depend on
/// `v` is worked out once, and what does not depend on `u` once for each `v`.
pub struct Evaluator<'a> {
    formulas: &'a Formulas,
    /// Whether each operation depends on `u`, and whether on `v`.
    dependencies: Vec<[bool; 2]>,
    /// The results of each operation, one for each `u`.
    registers: Vec<Dual>,
    width: usize,
    has_run: bool,
}

/// One term of the chain rule. A constant stays one, even where the function is infinitely steep.
#[inline]
fn chained(slope: f64, inner: DVec2) -> DVec2 {
    DVec2::select(inner.cmpeq(DVec2::ZERO), DVec2::ZERO, slope * inner)
}

impl<'a> Evaluator<'a> {
    pub fn new(formulas: &'a Formulas, us: &[f64]) -> Self {
        let mut dependencies = Vec::<[bool; 2]>::with_capacity(formulas.operations.len());
        let mut registers = Vec::with_capacity(formulas.operations.len() * us.len());
        for operation in &formulas.operations {
            dependencies.push(match *operation {
                Operation::Number(_) => [false, false],
                Operation::U => [true, false],
                Operation::V => [false, true],
                Operation::Unary(_, operand) => dependencies[operand],
                Operation::Binary(_, left, right) => {
                    [0, 1].map(|axis| dependencies[left][axis] || dependencies[right][axis])
                }
            });
            registers.extend(us.iter().map(|u| Dual { value: *u, gradient: DVec2::X }));
        }
        Self { formulas, dependencies, registers, width: us.len(), has_run: false }
    }

    pub fn run(&mut self, v: f64) {
        let width = self.width;
        for (index, operation) in self.formulas.operations.iter().enumerate() {
            let [has_u, has_v] = self.dependencies[index];
            if self.has_run && !has_v {
                continue;
            }
            let (earlier, rest) = self.registers.split_at_mut(index * width);
            let (results, copies) = rest[..width].split_at_mut(if has_u { width } else { 1 });
            let operand = |operand: usize| &earlier[operand * width..][..width];
            match *operation {
                Operation::U => {}
                Operation::V => results[0] = Dual { value: v, gradient: DVec2::Y },
                Operation::Number(value) => results[0] = Dual { value, gradient: DVec2::ZERO },
                Operation::Unary(function, only) => {
                    for (result, x) in results.iter_mut().zip(operand(only)) {
                        let (value, slope) = function.apply(x.value);
                        *result = Dual { value, gradient: chained(slope, x.gradient) };
                    }
                }
                Operation::Binary(function, left, right) => {
                    apply_binary(function, results, [operand(left), operand(right)])
                }
            }
            copies.fill(results[0]);
        }
        self.has_run = true;
    }

    /// The results of one formula in the last run.
    pub fn result(&self, formula: usize) -> &[Dual] {
        &self.registers[self.formulas.results[formula] * self.width..][..self.width]
    }
}

fn apply_binary(function: Binary, results: &mut [Dual], [left, right]: [&[Dual]; 2]) {
    for (result, (a, b)) in results.iter_mut().zip(left.iter().zip(right)) {
        let (value, [by_a, by_b]) = function.apply(a.value, b.value);
        *result = Dual { value, gradient: chained(by_a, a.gradient) + chained(by_b, b.gradient) };
    }
}
