//! Follows values through a program's statements, and notes their uses.

use std::collections::HashMap;

use super::value::{Value, input, reversed};
use super::{Factor, Usage, Vector, notes};
use crate::glsl::syntax::{
    Callee, Declaration, Expression, ExpressionKind, Operator, Statement, StatementKind, Storage,
    VariableId,
};
use crate::glsl::{Code, DataType, ShaderStage, Type};

/// The most expressions that are followed in one stage.
const MAX_STEPS: usize = 100_000;
const MAX_CALL_DEPTH: usize = 8;
const MAX_FACTORS: usize = 8;

/// A variable, and the path of a member within it.
type Place = (VariableId, String);

struct Follower<'a> {
    code: &'a Code,
    usage: &'a mut Usage,
    places: HashMap<Place, Value>,
    /// What the stage before has left in `gl_Position`.
    vertex_position: Value,
    returned: Value,
    steps: usize,
    depth: usize,
}

pub fn follow(stages: &[&Code]) -> Usage {
    let mut usage = Usage::default();
    let mut varyings = Vec::new();
    for code in stages {
        let vertex_position =
            usage.position.clone().map_or(Value::Unknown, |(vector, _)| Value::Vector(vector));
        let mut follower = Follower {
            vertex_position,
            code,
            usage: &mut usage,
            places: HashMap::new(),
            returned: Value::Unknown,
            steps: 0,
            depth: 0,
        };
        let place = |declaration: &Declaration| {
            let is_member = declaration.access() != declaration.name;
            (
                declaration.variable,
                if is_member { format!(".{}", declaration.name) } else { String::new() },
            )
        };
        for declaration in &code.tree.interface {
            let (name, data_type) = (declaration.name.clone(), &declaration.data_type);
            let value = match (declaration.storage, code.stage) {
                (Storage::Uniform, _) => input(name, data_type, false),
                (Storage::In, ShaderStage::Vertex) => input(name, data_type, true),
                _ => varyings
                    .iter()
                    .find(|(output, _)| declaration.is_fed_by(output))
                    .map(|(_, value): &(_, Value)| value.clone())
                    .unwrap_or_default(),
            };
            follower.places.insert(place(declaration), value);
        }
        code.tree.main().inspect(|main| follower.statement(&main.body));
        let outputs = code.declared(Storage::Out);
        varyings = outputs
            .map(|output| {
                (output.clone(), follower.places.remove(&place(output)).unwrap_or_default())
            })
            .collect();
    }
    notes::outputs(&mut usage, stages.last().copied(), varyings);
    usage
}

fn is_constructed(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Call(Callee::Constructor, _))
}

impl Follower<'_> {
    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Declare(declarators) => {
                for declarator in declarators {
                    let value = declarator.initialiser.as_ref().map(|value| self.expression(value));
                    self.places
                        .insert((declarator.variable, String::new()), value.unwrap_or_default());
                }
            }
            StatementKind::Return(Some(value)) => self.returned = self.expression(value),
            _ => {
                statement
                    .expressions()
                    .into_iter()
                    .for_each(|expression| _ = self.expression(expression));
                statement.statements().into_iter().for_each(|inner| self.statement(inner));
            }
        }
    }

    fn place(expression: &Expression) -> Option<Place> {
        match &expression.kind {
            ExpressionKind::Member(whole, name)
                if matches!(whole.data_type, DataType::Struct(_)) =>
            {
                Self::place(whole).map(|(variable, path)| (variable, format!("{path}.{name}")))
            }
            _ => expression.variable().map(|variable| (variable, String::new())),
        }
    }

    fn expression(&mut self, expression: &Expression) -> Value {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Value::Unknown;
        } else if let Some(value) =
            Self::place(expression).and_then(|place| self.places.get(&place))
        {
            return value.clone();
        }
        let operands = expression.operands();
        let mut values = Vec::from_iter(operands.iter().map(|operand| self.expression(operand)));
        notes::uniforms(self.usage, expression, &values);
        if let (ExpressionKind::Member(whole, swizzle), [Value::Texel { sampler, .. }]) =
            (&expression.kind, &values[..])
            && matches!(whole.kind, ExpressionKind::Call(..))
            && let Some((_, channels)) =
                self.usage.lookups.iter_mut().rfind(|(own, _)| own == sampler)
        {
            channels.clone_from(swizzle);
        }
        if is_constructed(expression) && matches!(expression.data_type.basic(), Type::Vector(_, 4))
        {
            notes::alpha(self.usage, self.code, operands, &values);
        }
        match (&expression.kind, &mut values[..]) {
            (ExpressionKind::Member(_, name), _) if name == "gl_Position" => {
                self.vertex_position.clone()
            }
            (ExpressionKind::Member(_, name), [Value::Path(path)]) => {
                input(format!("{path}.{name}"), &expression.data_type, false)
            }
            (ExpressionKind::Index(_), [Value::Path(path), _]) => {
                let index = self.code.tree.constant(&operands[1]);
                let is_unknown_matrix =
                    index.is_none() && matches!(expression.data_type.basic(), Type::Matrix(_));
                let element = format!("{path}[{}]", index.unwrap_or(0.0));
                if is_unknown_matrix {
                    Value::Unknown
                } else {
                    input(element, &expression.data_type, false)
                }
            }
            (ExpressionKind::Negate(_), [value]) => std::mem::take(value).negated(),
            (ExpressionKind::Member(_, swizzle), [value])
                if !["rgb", "xyz"].contains(&&swizzle[..]) =>
            {
                std::mem::take(value).rearranged()
            }
            (ExpressionKind::Member(..), [value]) | (ExpressionKind::Select(_), [_, value, _]) => {
                std::mem::take(value)
            }
            (ExpressionKind::Binary(operator, _), [a, b]) => {
                self.binary(*operator, operands, a.clone(), b.clone())
            }
            (ExpressionKind::Assign(operator, _), [old, new]) => {
                let value = operator.map_or(new.clone(), |operator| {
                    self.binary(operator, operands, old.clone(), new.clone())
                });
                self.assign(&operands[0], value)
            }
            (ExpressionKind::Call(Callee::Constructor, _), _)
                if self.is_translation_by_rows(operands) =>
            {
                let line_by_rows =
                    Some((self.code.stage, self.code.location(&expression.span).line));
                Value::Matrix(vec![Factor { line_by_rows, ..Factor::default() }])
            }
            (ExpressionKind::Call(Callee::Constructor, _), columns @ [_, _, _])
                if expression.data_type.basic() == Type::Matrix(3) =>
            {
                let columns = columns
                    .iter()
                    .filter_map(Value::vector)
                    .filter(|own| own.is_attribute && !own.is_shifted);
                self.usage.frame_columns.extend(columns.map(|own| own.name));
                Value::Unknown
            }
            (ExpressionKind::Call(Callee::Constructor, _), [first, ..]) => {
                match (expression.data_type.basic(), std::mem::take(first)) {
                    (Type::Matrix(_), matrix @ Value::Matrix(_))
                    | (
                        Type::Vector(..),
                        matrix @ (Value::Vector(_) | Value::Texel { .. } | Value::Rescaled { .. }),
                    ) => matrix,
                    _ => Value::Unknown,
                }
            }
            (ExpressionKind::Call(Callee::Function(name), _), _) => {
                self.call(name, operands, values)
            }
            _ => Value::Unknown,
        }
    }

    /// Whether an expression is a constant, or a vector of constants.
    fn is_number(&self, expression: &Expression) -> bool {
        let is_constant = |part: &Expression| self.code.tree.constant(part).is_some();
        is_constant(expression)
            || is_constructed(expression) && expression.operands().iter().all(is_constant)
    }

    fn is_frag_coord(&self, expression: &Expression) -> bool {
        matches!(&expression.kind, ExpressionKind::Member(whole, swizzle)
            if ["xy", "st"].contains(&&swizzle[..])
                && whole.variable().is_some_and(|own| self.code.tree.variables[own].name == "gl_FragCoord"))
    }

    /// Whether 16 numbers end with 0, 0, 0, 1, and have more than 0 where a matrix by rows moves along x or y.
    fn is_translation_by_rows(&self, numbers: &[Expression]) -> bool {
        let constant = |at: usize| self.code.tree.constant(&numbers[at]);
        numbers.len() == 16
            && [12, 13, 14, 15].map(constant) == [0.0, 0.0, 0.0, 1.0].map(Some)
            && [3, 7].map(constant) != [Some(0.0); 2]
    }

    fn assign(&mut self, target: &Expression, value: Value) -> Value {
        let is_position =
            target.root().is_some_and(|root| self.code.tree.variables[root].name == "gl_Position");
        let is_whole = Self::place(target).is_some();
        // A geometry shader counts if it only applies further matrices to the vertex shader's position.
        let is_followed = match self.code.stage {
            ShaderStage::Vertex => is_whole || self.usage.position.is_none(),
            _ => value.vector().zip(self.vertex_position.vector()).is_some_and(|(new, old)| {
                new.name == old.name && new.factors.len() > old.factors.len()
            }),
        };
        if is_position && is_followed {
            let place = (self.code.stage, self.code.location(&target.span));
            self.usage.position = value.vector().map(|vector| (vector, place));
        }
        self.places.extend(Self::place(target).map(|place| (place, value.clone())));
        // After a change to some of its components, a vector is no longer its input as it is.
        if let (false, [whole, ..]) = (is_whole, target.operands())
            && let Some(known) = Self::place(whole).and_then(|place| self.places.get_mut(&place))
        {
            *known = std::mem::take(known).rearranged();
            if let Value::Vector(vector) = known {
                vector.is_scaled = true;
            }
        }
        value
    }

    fn binary(&mut self, operator: Operator, operands: &[Expression], a: Value, b: Value) -> Value {
        let is_matrix =
            [0, 1].map(|side| matches!(operands[side].data_type.basic(), Type::Matrix(_)));
        let is_scalar =
            [0, 1].map(|side| matches!(operands[side].data_type.basic(), Type::Vector(_, 1)));
        if let (Operator::Subtract, Value::Path(first), Value::Path(second)) = (operator, &a, &b) {
            self.usage.ranges.push([first.clone(), second.clone()]);
        }
        if operator == Operator::Logical {
            let compared = [&a, &b].into_iter().filter_map(Value::vector);
            self.usage.measured_inputs.extend(compared.map(|vector| vector.name));
        }
        let rescaled = match operator {
            Operator::Multiply if self.is_number(&operands[0]) => b.rescaled(false),
            Operator::Multiply | Operator::Subtract if self.is_number(&operands[1]) => {
                a.rescaled(operator == Operator::Subtract)
            }
            _ => None,
        };
        if let Some(rescaled) = rescaled {
            return rescaled;
        }
        match (operator, a.terms(), b.terms()) {
            (Operator::Divide, _, Some(terms)) if terms.len() > 1 => {
                self.usage.divisor_terms.push(terms)
            }
            _ if is_scalar != [true; 2] => {}
            (Operator::Add, Some(first), Some(second))
                if first.len() + second.len() <= MAX_FACTORS =>
            {
                return Value::Terms([first, second].concat());
            }
            (Operator::Multiply, Some(terms), _) | (Operator::Multiply, _, Some(terms)) => {
                return Value::Terms(terms);
            }
            _ => {}
        }
        let joined = |left: Vec<Factor>, right: Vec<Factor>| {
            Some([left, right].concat())
                .filter(|all| all.len() <= MAX_FACTORS)
                .unwrap_or(vec![Factor::default()])
        };
        let mut product = |factors: Vec<Factor>, vector: Vector| {
            let vector =
                Vector { factors: joined(factors, vector.factors), is_unit: false, ..vector };
            self.usage.products.push(vector.clone());
            Value::Vector(vector)
        };
        match (operator, is_matrix, a.vector(), b.vector()) {
            (Operator::Multiply, [true, true], ..) => {
                Value::Matrix(joined(a.factors(), b.factors()))
            }
            (Operator::Multiply, [true, false], ..) if matches!(b, Value::Texel { .. }) => {
                b.rearranged()
            }
            (Operator::Multiply, [true, false], _, Some(vector)) => product(a.factors(), vector),
            (Operator::Multiply, [false, true], Some(vector), _) => {
                product(reversed(b.factors(), false), vector)
            }
            (Operator::Multiply | Operator::Divide, _, Some(vector), _) if is_scalar[1] => {
                vector.scaled()
            }
            (Operator::Multiply, _, _, Some(vector)) if is_scalar[0] => vector.scaled(),
            (
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide,
                [false, false],
                first,
                second,
            ) => {
                if let (Operator::Subtract, Some(first), Some(second)) = (operator, &first, &second)
                {
                    self.usage.differences.push([first.clone(), second.clone()]);
                }
                let offset_sampler = [&a, &b].into_iter().find_map(|value| match value {
                    Value::Texel { sampler, .. } if operator == Operator::Subtract => {
                        Some(sampler.clone())
                    }
                    _ => None,
                });
                let main = [first, second]
                    .into_iter()
                    .flatten()
                    .min_by_key(|vector| (!vector.is_attribute, vector.is_scaled));
                main.map_or(Value::Unknown, |vector| {
                    Value::Vector(Vector {
                        is_shifted: true,
                        is_unit: false,
                        offset_sampler,
                        ..vector
                    })
                })
            }
            _ => Value::Unknown,
        }
    }

    fn call(&mut self, name: &str, arguments: &[Expression], values: Vec<Value>) -> Value {
        if let Some(function) =
            self.code.tree.callee(name, arguments).filter(|_| self.depth < MAX_CALL_DEPTH)
        {
            let parameters =
                function.parameters.iter().map(|parameter| (parameter.variable, String::new()));
            self.places.extend(parameters.zip(values));
            self.depth += 1;
            self.statement(&function.body);
            self.depth -= 1;
            return std::mem::take(&mut self.returned);
        }
        match (name, &values[..]) {
            ("normalize", [Value::Vector(vector)]) => {
                return Value::Vector(Vector { is_scaled: true, is_unit: true, ..vector.clone() });
            }
            ("normalize", [Value::Texel { sampler, .. }]) => {
                return Value::Texel {
                    sampler: sampler.clone(),
                    is_unit: true,
                    is_as_stored: false,
                };
            }
            ("normalize", [rescaled @ Value::Rescaled { .. }]) => return rescaled.clone(),
            ("max" | "clamp", [Value::Dot { is_cosine, operands }, ..])
            | ("max", [_, Value::Dot { is_cosine, operands }]) => {
                if arguments.iter().any(|bound| self.code.tree.constant(bound) == Some(0.0)) {
                    operands.iter().for_each(|operands| notes::diffuse(self.usage, operands, true));
                }
                return Value::Dot { is_cosine: *is_cosine, operands: None };
            }
            (
                "mix",
                [Value::Texel { sampler: first, .. }, Value::Texel { sampler: second, .. }, _],
            ) if first != second => {
                self.usage.mixed_samplers.extend([first.clone(), second.clone()]);
            }
            // A density of 0 turns fog off.
            ("exp" | "exp2", [Value::Terms(names)]) => {
                names.iter().for_each(|name| _ = self.usage.essential_uniforms.remove(name))
            }
            ("inverse" | "transpose", [matrix]) => {
                return Value::Matrix(reversed(matrix.clone().factors(), name == "inverse"));
            }
            // A plain attribute against a constant is a weighted sum, such as a colour's luminance.
            (
                "dot",
                [Value::Vector(plain), Value::Unknown] | [Value::Unknown, Value::Vector(plain)],
            ) if !plain.is_scaled
                && plain.factors.is_empty()
                && arguments.iter().any(is_constructed) => {}
            ("dot" | "reflect", [a, b]) => {
                self.usage.angles.extend(a.vector().map(|vector| (vector, b.vector())));
                self.usage.angles.extend(b.vector().map(|vector| (vector, a.vector())));
                notes::texel_angle(self.usage, self.code, a, b, &arguments[0]);
                notes::texel_angle(self.usage, self.code, b, a, &arguments[0]);
                if let ("dot", Some(a), Some(b)) = (name, a.vector(), b.vector()) {
                    let (is_cosine, operands) = (a.is_unit && b.is_unit, [a, b]);
                    notes::diffuse(self.usage, &operands, false);
                    return Value::Dot { is_cosine, operands: Some(operands.into()) };
                }
            }
            ("length", [Value::Vector(vector)]) if !vector.is_shifted => {
                self.usage.measured_inputs.insert(vector.name.clone());
            }
            (_, [sampler, coordinates, ..]) if arguments[0].data_type.basic() == Type::Texture => {
                let attribute = coordinates.vector().filter(|vector| vector.is_attribute);
                let direct = attribute.clone().filter(|vector| {
                    name.starts_with("texture")
                        && !vector.is_scaled
                        && !vector.is_shifted
                        && vector.factors.is_empty()
                });
                let direct =
                    sampler.uniform().map(Into::into).zip(direct.map(|vector| vector.name));
                self.usage.direct_lookups.extend(direct);
                self.usage.coordinates.extend(attribute.map(|vector| vector.name));
                if let Some(sampler) = sampler.uniform().filter(|_| name != "textureSize") {
                    self.usage.lookups.push((sampler.into(), "rgba".into()));
                    if ["texture", "texture2D"].contains(&name) && self.is_frag_coord(&arguments[1])
                    {
                        self.usage.pixel_lookups.push((sampler.into(), arguments[1].span.clone()));
                    }
                    return Value::Texel {
                        sampler: sampler.into(),
                        is_unit: false,
                        is_as_stored: true,
                    };
                }
            }
            _ => {}
        }
        Value::Unknown
    }
}
