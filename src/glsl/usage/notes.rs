//! Tells the uses of inputs from the values that meet in an expression, or that leave the program.

use super::value::Value;
use super::{DiffuseTerm, MappedNormal, Usage, Vector};
use crate::glsl::Code;
use crate::glsl::syntax::{Callee, Declaration, Expression, ExpressionKind, Operator};

/// Notes an angle, if it is between a texel and a vector.
pub fn texel_angle(usage: &mut Usage, code: &Code, texel: &Value, other: &Value, at: &Expression) {
    let Value::Vector(other) = other else { return };
    let (stage, location) = (code.stage, || code.location(&at.span));
    match texel {
        Value::Texel { sampler, is_unit, .. } => {
            let pair = other.offset_sampler.clone().map(|other| [sampler.clone(), other]);
            usage.texel_angles.extend(pair);
            // Against a uniform, a plain colour may be weighted for its luminance.
            if *is_unit || other.is_attribute && other.is_shifted {
                usage.texel_normals.push((sampler.clone(), stage, location()));
            }
        }
        Value::Rescaled { sampler, is_signed: true } if !other.is_rearranged => {
            let (sampler, other) = (sampler.clone(), other.clone());
            usage.unturned_normals.push(MappedNormal {
                sampler,
                other,
                stage,
                location: location(),
            });
        }
        _ => {}
    }
}

/// Notes a dot product, if it is of an attribute and a uniform.
pub fn diffuse(usage: &mut Usage, [a, b]: &[Vector; 2], is_clamped: bool) {
    let (normal, light) =
        if a.is_attribute { (a.clone(), b.clone()) } else { (b.clone(), a.clone()) };
    if normal.is_attribute && !light.is_attribute && !normal.is_shifted && !light.is_shifted {
        let is_reversed = a.is_negated != b.is_negated;
        usage.diffuse_terms.push(DiffuseTerm { normal, light, is_reversed, is_clamped });
    }
}

/// Notes where the alpha of a `vec4(…)` comes from.
pub fn alpha(usage: &mut Usage, code: &Code, operands: &[Expression], values: &[Value]) {
    match values {
        [Value::Texel { sampler, .. }, _] if code.tree.constant(&operands[1]) == Some(1.0) => {
            usage.opaque_samplers.insert(sampler.clone());
        }
        [Value::Texel { .. }, ..] => {}
        [_, .., Value::Texel { sampler, .. }] => _ = usage.alpha_samplers.insert(sampler.clone()),
        _ => {}
    }
}

/// Notes what an expression does with the uniforms among its operands.
pub fn uniforms(usage: &mut Usage, expression: &Expression, values: &[Value]) {
    for (index, name) in
        values.iter().enumerate().filter_map(|(index, value)| Some((index, value.uniform()?)))
    {
        let function = if let ExpressionKind::Call(Callee::Function(name), _) = &expression.kind {
            name
        } else {
            ""
        };
        let is_neutral = match expression.kind {
            ExpressionKind::Binary(
                Operator::Add | Operator::Less | Operator::Greater | Operator::Logical,
                _,
            )
            | ExpressionKind::Assign(Some(Operator::Add | Operator::Subtract), _)
            | ExpressionKind::Member(..)
            | ExpressionKind::Index(_) => true,
            ExpressionKind::Binary(Operator::Subtract, _) => index == 1,
            // A colour that another is mixed with may be black, as that of fog.
            _ if function == "mix" => {
                index >= 2 || values.get(1 - index).is_some_and(|other| other.uniform().is_none())
            }
            _ => ["sin", "cos"].contains(&function),
        };
        let is_comparison = ["step", "smoothstep"].contains(&function)
            || matches!(
                expression.kind,
                ExpressionKind::Binary(Operator::Less | Operator::Greater | Operator::Subtract, _)
            );
        let meets_cosine =
            values.iter().any(|value| matches!(value, Value::Dot { is_cosine: true, .. }));
        usage.cosines.extend((is_comparison && meets_cosine).then(|| name.into()));
        usage.essential_uniforms.extend((!is_neutral).then(|| name.into()));
        let is_divisor = matches!(expression.kind, ExpressionKind::Binary(Operator::Divide, _));
        usage
            .exponents
            .extend((index == 1 && (is_divisor || function == "pow")).then(|| name.into()));
    }
}

/// Notes what the outputs of the last stage hold.
pub fn outputs(usage: &mut Usage, last: Option<&Code>, values: Vec<(Declaration, Value)>) {
    for (output, value) in values {
        match value {
            Value::Texel { sampler, .. } => _ = usage.shown_samplers.insert(sampler),
            Value::Vector(vector) if vector.is_attribute && !vector.is_shifted => {
                let is_position = usage.position_attribute() == Some(&vector.name);
                let is_plain = !vector.is_scaled && vector.factors.is_empty();
                usage.shown_attributes.extend(is_plain.then(|| vector.name.clone()));
                let is_placed = is_position && !vector.is_scaled && !vector.factors.is_empty();
                // Beyond its declaration and one assignment, it may be packed through a swizzle.
                let is_final = last.is_some_and(|code| code.mentions(&output.name) == 2);
                let is_signed = (vector.is_unit || is_placed) && is_final;
                usage.signed_outputs.extend(is_signed.then_some((output.name, vector)));
            }
            _ => {}
        }
    }
}
