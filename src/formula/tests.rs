use std::f64::consts::PI;

use super::function::{BINARY_NAMES, UNARY_NAMES};
use super::*;

fn at(text: &str, u: f64, v: f64) -> super::evaluator::Dual {
    let mut formulas = Formulas::default();
    formulas.add(text).unwrap();
    let mut evaluator = Evaluator::new(&formulas, &[9.0, u]);
    evaluator.run(-3.0);
    evaluator.run(v);
    evaluator.result(0)[1]
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (text, value) in [
        ("1 + 2*3", 7.0),
        ("-u^2", -9.0),
        ("2^-1", 0.5),
        ("2^3^2", 512.0),
        ("2**3*2", 16.0),
        ("8/4/2", 1.0),
        ("u - v - 1", 0.0),
        ("1e-1*1E1 + .5", 1.5),
        ("mod(-1, u)", 2.0),
        ("2 × π − u²", 2.0 * PI - 9.0),
        ("MAX（u，v）", 3.0),
        ("sin(pi)^0.1", 0.0),
    ] {
        assert_eq!(at(text, 3.0, 2.0).value, value, "{text}");
    }
}

#[test]
fn every_derivative_agrees_with_a_central_difference() {
    let unary = UNARY_NAMES.map(|(name, _)| format!("-{name}(u*v + u/4)"));
    let binary = BINARY_NAMES.map(|(name, _)| format!("{name}(u*v + 1, v - u)/u"));
    for text in unary.iter().chain(&binary) {
        let (u, v, step) = (0.3, 0.8, 1e-6);
        let by_u = (at(text, u + step, v).value - at(text, u - step, v).value) / (2.0 * step);
        let by_v = (at(text, u, v + step).value - at(text, u, v - step).value) / (2.0 * step);
        assert!(at(text, u, v).gradient.abs_diff_eq([by_u, by_v].into(), 1e-6), "{text}");
    }
}

#[test]
fn an_error_names_its_place() {
    for (text, words) in [
        ("sin(u", "character 4 is never closed"),
        ("2pi", "`p` at character 2"),
        ("cosine(u)", "`cosine` at character 1"),
        ("sin u", "Write it as sin(u)."),
        ("min(u)", "Write it as min(u, v)."),
        ("u +", "ends"),
        ("", "ends"),
        ("0,5", "with a point"),
        ("(0,5)", "with a point"),
        ("1.2.3", "not a number"),
        ("u)", "`)` at character 2"),
        (&"(".repeat(200), "100 deep"),
        (&"-".repeat(999), "100 deep"),
        (&"u+".repeat(501), "1,000"),
    ] {
        let error = Formulas::default().add(text).unwrap_err().sentences();
        assert!(error.contains(words), "{text}: {error}");
    }
    assert!(Formulas::constant("2*u").is_err());
}
