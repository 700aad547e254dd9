//! Mistakes in the matrices that give `gl_Position`.

use std::sync::Arc;

use glam::{DMat4, DVec3, DVec4};
use regex_lite::{NoExpand, Regex};

use super::attributes::{each_input, replacing};
use super::chain::{Link, MAX_PLACED, chain, position_line, product, shows, stand_in};
use super::clears::is_reversed;
use super::investigation::Investigation;
use super::parameters::{aspect_ratio, bad_planes, degrees_in_projections, degrees_in_rotation};
use super::projection::{Perspective, is_affine, is_oblique, is_rigid, is_singular};
use super::suspicion::Suspicion;
use crate::capture::analysis::Analyses;
use crate::capture::frame::{Attribute, Buffer, Draw, Frame, Program, Uniform};
use crate::text::{quoted_list, tr};

type Check = fn(&mut Analyses, &Frame, &Draw, &[Link]) -> Option<Suspicion>;

pub fn check(investigation: &mut Investigation) {
    let run = |investigation: &mut Investigation, checks: &[Check]| {
        for check in checks {
            investigation.each_draw(|analyses, frame, draw| {
                let chain = chain(analyses, draw);
                check(analyses, frame, draw, &chain)
            });
        }
    };
    run(investigation, &[transposed, typed_by_rows, order, broken, bad_planes]);
    investigation.each_draw(degrees_in_projections);
    run(investigation, &[degrees_in_rotation, aspect_ratio]);
    // Other matrices are often computed from a broken one, so only that one is reported.
    if !investigation.has_suspected("bad-matrix") {
        investigation.each_draw(|analyses, _, draw| broken_beside(analyses, draw));
    }
}

fn transposed(
    analyses: &mut Analyses,
    _: &Frame,
    draw: &Draw,
    chain: &[Link],
) -> Option<Suspicion> {
    // A camera that looks along z gives a matrix whose transpose passes for one with reversed Z.
    let suits_test = |found: Perspective| {
        found.has_sound_depths() && (found.has_rising_depths() || is_reversed(draw))
    };
    let is_sound =
        |matrix: DMat4| is_affine(matrix) || Perspective::of(matrix).is_some_and(suits_test);
    let is_pure = |matrix: DMat4| Perspective::of(matrix).is_some_and(|found| found.is_pure());
    let is_wrong = |link: &&Link| {
        let (given, other) = (link.matrix, link.matrix.transpose());
        if is_oblique(given) || is_singular(given) && !is_pure(other) {
            return false;
        }
        // After a projection, a translation along z in the wrong row would pass for a second one.
        let is_second = link.index != chain[0].index && is_pure(chain[0].matrix);
        let is_moved = is_second && !is_affine(given) && is_affine(other);
        (!is_sound(given) && is_sound(other) || is_pure(other) || is_moved) && !is_pure(given)
    };
    let first = chain.iter().find(is_wrong)?;
    let name = draw.uniform_name(first.index);
    let (cause, advice) = match first.is_transposed {
        true => (
            tr!(
                "The shader multiplies the vector from the left of `{name}`, which applies its transpose.",
                name = name
            ),
            tr!(
                "Write `matrix * vector`, with the matrix that is applied first nearest to the vector."
            ),
        ),
        false => (
            tr!(
                "The translation or the perspective of {names} is in the wrong row, since OpenGL reads a matrix by columns.",
                names = quoted_list(&Vec::from_iter(
                    chain.iter().filter(is_wrong).map(|link| draw.uniform_name(link.index))
                ))
            ),
            tr!(
                "Change the `transpose` argument of glUniformMatrix4fv: GL_FALSE for GLM, and GL_TRUE for an array by rows."
            ),
        ),
    };
    // A vector on the left also reverses the order, and all matrices of one program are passed alike.
    let is_all = chain.iter().all(|link| {
        link.is_transposed
            || is_wrong(&link)
            || !is_affine(link.matrix)
            || link.matrix.w_axis.truncate() == DVec3::ZERO
    });
    let is_backward = first.is_transposed
        && !is_affine(chain[chain.len() - 1].matrix.transpose())
        && chain.len() > 1;
    let may_be_wrong = |link: &Link| is_all && (link.is_transposed || !is_pure(link.matrix));
    let links =
        Vec::from_iter(chain.iter().copied().filter(|link| may_be_wrong(link) || is_wrong(&link)));
    let mut suspicion = Suspicion::new("matrix-transposed", cause, advice)
        .keyed("")
        .at(draw.uniforms[first.index].origin.as_ref());
    suspicion.shader = position_line(analyses, draw).filter(|_| first.is_transposed);
    let arrays = replacing(if first.is_transposed { transposed_arrays(draw) } else { Vec::new() });
    Some(suspicion.cured(draw, move |draw| {
        arrays(draw);
        let values = Vec::from_iter(links.iter().map(|link| link.matrix.transpose()));
        let place = |at: usize| if is_backward { values.len() - 1 - at } else { at };
        links.iter().enumerate().for_each(|(at, link)| link.set(draw, values[place(at)]));
    }))
}

/// A matrix that the shader makes itself, with its numbers in the order in which one reads them.
fn typed_by_rows(analyses: &mut Analyses, _: &Frame, draw: &Draw, _: &[Link]) -> Option<Suspicion> {
    let parsed = analyses.program(draw);
    let mut factors = parsed.usage.position.as_ref()?.0.factors.iter();
    let (stage, line) =
        factors.find_map(|factor| factor.line_by_rows.filter(|_| !factor.is_transposed))?;
    let cause =
        tr!("`mat4` takes its numbers column by column, so this translation is in the wrong row.");
    let advice =
        tr!("Write the translation as the last four numbers, or put `transpose` round the matrix.");
    let suspicion = Suspicion::new("matrix-transposed", cause, advice).keyed(line);
    Some(suspicion.in_line(stage, line).concerning([draw]).certain())
}

/// The four arrays of an instance's matrix, with its rows in the place of its columns.
fn transposed_arrays(draw: &Draw) -> Vec<Attribute> {
    let columns = each_input(draw).filter(|(input, _)| input.kind.columns == 4);
    let columns = Vec::from_iter(columns.map(|(_, array)| array));
    let [first, _, _, _] = columns[..] else { return Vec::new() };
    let matrix = |at: u32| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|column| columns[column].value(at).unwrap_or_default());
        DMat4::from_cols(x, y, z, w).transpose().as_mat4().to_cols_array()
    };
    let floats = Vec::from_iter((0..first.capacity() as u32).flat_map(matrix));
    let buffer =
        Some(Buffer { bytes: bytemuck::cast_slice(&floats).into(), ..Buffer::default() }.into());
    let array = |(at, old): (usize, &&Attribute)| Attribute {
        buffer: buffer.clone(),
        size: 4,
        data_type: glow::FLOAT,
        stride: 64,
        offset: 16 * at,
        ..(*old).clone()
    };
    columns.iter().enumerate().map(array).collect()
}

/// A suspicion that the shader multiplies in another order than that of `right`.
pub fn reordering(
    analyses: &mut Analyses,
    draw: &Draw,
    chain: &[Link],
    right: Vec<Link>,
) -> Suspicion {
    let written = |links: &[Link]| {
        Vec::from_iter(links.iter().map(|link| draw.uniform_name(link.index))).join(" * ")
    };
    let cause = tr!(
        "The shader computes `{product}`, and the matrix on the right is applied first.",
        product = written(chain)
    );
    let advice = tr!(
        "By their values, the order has to be `{product}`: projection, view, model. Write that, unless the program has set the values on each other's names.",
        product = written(&right)
    );
    let mut suspicion = Suspicion::new("matrix-order", cause, advice).keyed("");
    suspicion.shader = position_line(analyses, draw);
    if let Some(program) = reordered_program(analyses, draw, chain, &right) {
        return suspicion
            .editing_shaders()
            .cured(draw, move |draw| draw.program = Some(program.clone()));
    }
    let links = chain.to_vec();
    suspicion.cured(draw, move |draw| {
        links.iter().zip(&right).for_each(|(link, value)| link.set(draw, value.matrix))
    })
}

/// The program with the product rewritten, if its shader also uses the model matrix as such. Swapping the
/// matrices' values would spoil that use.
fn reordered_program(
    analyses: &mut Analyses,
    draw: &Draw,
    chain: &[Link],
    right: &[Link],
) -> Option<Arc<Program>> {
    let names =
        |links: &[Link]| Vec::from_iter(links.iter().map(|link| draw.uniform_name(link.index)));
    let (usage, model) = (&analyses.program(draw).usage, draw.uniform_name(right.last()?.index));
    let mut first_factors = usage
        .products
        .iter()
        .filter(|vector| vector.is_attribute)
        .filter_map(|vector| vector.factors.last());
    first_factors.find(|factor| factor.uniform.as_deref() == Some(model))?;
    let escaped = Vec::from_iter(names(chain).into_iter().map(regex_lite::escape));
    let written = Regex::new(&format!(r"\b{}\b", escaped.join(r"\s*\*\s*"))).ok()?;
    let program = draw.program.as_ref()?;
    let text = program.text_of(glow::VERTEX_SHADER)?;
    let edited = written.replace_all(text, NoExpand(&names(right).join(" * ")));
    (edited != text).then(|| analyses.with_shader(program, glow::VERTEX_SHADER, &edited))
}

fn order(analyses: &mut Analyses, frame: &Frame, draw: &Draw, chain: &[Link]) -> Option<Suspicion> {
    let is_sound =
        |matrix: DMat4| Perspective::of(matrix).is_some_and(|found| found.has_sound_depths());
    chain.iter().all(|link| link.matrix.is_finite()).then_some(())?;
    let at = chain.iter().position(|link| !is_affine(link.matrix))?;
    let mut right = chain.to_vec();
    // All objects share the view matrix, and each has its own model matrix.
    let siblings = Vec::from_iter(
        frame
            .own_draws()
            .filter(|other| {
                other.uses_program_of(draw)
                    && other.target.is_same(&draw.target)
                    && other.state.viewport == draw.state.viewport
            })
            .take(8),
    );
    let is_shared = |link: &Link| {
        siblings
            .iter()
            .all(|other| other.uniforms[link.index].values == draw.uniforms[link.index].values)
    };
    if at > 0 && is_sound(chain[at].matrix) && (!is_sound(product(chain)) || !shows(analyses, draw))
    {
        let is_view_first = at == 2
            && match [&chain[0], &chain[1]].map(is_shared) {
                [first, second] if first != second => first,
                _ => chain[0].matrix.w_axis.z < chain[1].matrix.w_axis.z,
            };
        if is_view_first {
            right[..=at].rotate_right(1)
        } else {
            right[..=at].reverse()
        }
        return Some(reordering(analyses, draw, chain, right));
    }
    if let [first, middle, last] = chain
        && Perspective::of(first.matrix).is_some_and(|found| found.is_pure())
        && is_rigid(last.matrix)
        && last.matrix.w_axis.truncate() != DVec3::ZERO
    {
        right.swap(1, 2);
        let is_mirrored = siblings
            .iter()
            .filter_map(|other| other.uniforms[middle.index].matrix())
            .any(|matrix| matrix.determinant() < 0.0);
        // A model-view matrix in the middle would bring the objects into view alone.
        let steps_back = last.matrix.w_axis.z < 0.0;
        return (is_shared(last) && !is_shared(middle) && !is_mirrored && steps_back)
            .then(|| reordering(analyses, draw, chain, right));
    }
    if chain.len() > 1 && is_oblique(chain[at].matrix) {
        return None;
    }
    // In model · view · projection, the last row is still the projection's own.
    let link = Some(chain[at])
        .filter(|link| link.matrix.row(3).abs() == DVec4::Z && !is_sound(link.matrix))?;
    let has_no_depths = Perspective::of(link.matrix).is_some_and(|found| {
        found.is_pure()
            && (found.has_one_depth()
                || found.planes().iter().all(|plane| *plane > 0.0) && shows(analyses, draw))
    });
    if has_no_depths
        || Perspective::of(link.matrix).is_some_and(|found| found.is_pure() && chain.len() > 1)
    {
        return None;
    }
    let cause = tr!(
        "`{name}` holds a projection that is applied before the other matrices, as in model * view * projection.",
        name = draw.uniform_name(link.index)
    );
    Some(link.suspect(
        draw,
        "matrix-order",
        cause,
        tr!("Compute it as projection * view * model."),
        stand_in(analyses, draw, link),
    ))
}

fn broken(
    analyses: &mut Analyses,
    frame: &Frame,
    draw: &Draw,
    chain: &[Link],
) -> Option<Suspicion> {
    // A scale of 0 is a usual way to hide one object among others.
    let is_lost = |analyses: &mut Analyses, link: &Link| {
        let siblings = frame.own_draws().filter(|other| other.uses_program_of(draw));
        let is_flat = link.matrix.determinant() == 0.0
            && Perspective::of(link.matrix).is_none_or(|found| !found.has_one_depth());
        is_flat
            && !shows(analyses, draw)
            && !siblings.take(MAX_PLACED).any(|other| shows(analyses, other))
    };
    // So is a model matrix of zeros, from a loop that places the others.
    let is_hiding = |link: &Link| {
        let mut siblings =
            frame.own_draws().filter(|other| other.uses_program_of(draw)).take(MAX_PLACED);
        link.matrix == DMat4::ZERO
            && siblings.any(|other| {
                other.origin.has_same_stack(&draw.origin) && !other.uniforms[link.index].is_zero()
            })
    };
    // A sky's view matrix may have lost its whole last column, and still turn it.
    let only_turns = |link: &Link| {
        link.matrix.w_axis == DVec4::ZERO && is_rigid(DMat4 { w_axis: DVec4::W, ..link.matrix })
    };
    if chain.last().is_some_and(|link| is_hiding(link) || draw.is_sky() && only_turns(link)) {
        return None;
    }
    let (link, (cause, advice)) = chain.iter().find_map(|link| {
        let name = draw.uniform_name(link.index);
        let words = garbage(link.matrix, name)
            .or_else(|| is_lost(analyses, link).then(|| flattening(name)));
        Some((*link, words?))
    })?;
    let right = stand_in(analyses, draw, link);
    let suspicion = link.suspect(draw, "bad-matrix", cause, advice, right).with_stand_in();
    Some(if garbage(link.matrix, "").is_some() { suspicion.certain() } else { suspicion })
}

/// A matrix beside those of `gl_Position`, as for the light, that holds NaN. Or it holds zeros, and an
/// attribute goes through it.
fn broken_beside(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let parsed = analyses.program(draw);
    let moves_attribute = |name: &str| {
        let products = parsed.usage.products.iter().filter(|vector| vector.is_attribute);
        products
            .flat_map(|vector| &vector.factors)
            .any(|factor| factor.uniform.as_deref() == Some(name))
    };
    // An object that is hidden on purpose needs no sound matrices.
    chain(analyses, draw).iter().all(|link| link.matrix != DMat4::ZERO).then_some(())?;
    draw.uniforms.iter().enumerate().find_map(|(index, uniform)| {
        let (matrix, origin) = (uniform.matrix()?, uniform.origin.as_ref()?);
        let name = draw.uniform_name(index);
        // The unused part of an array may hold anything.
        let is_nan = !matrix.is_finite() && !name.contains('[');
        let is_wrong = is_nan || uniform.is_zero() && moves_attribute(name);
        is_wrong.then_some(())?;
        let (cause, advice) = garbage(if is_nan { matrix } else { DMat4::ZERO }, name)?;
        let identity = draw.program.as_ref()?.interface.uniforms[index].kind.identity();
        let identity = Uniform::of(identity, Some(origin.clone()));
        let suspicion =
            Suspicion::new("bad-matrix", cause, advice).keyed(name).at(origin).with_stand_in();
        Some(suspicion.cured(draw, move |draw| draw.uniforms[index] = identity.clone()))
    })
}

/// The cause and the advice for a matrix that is no transform at all.
fn garbage(matrix: DMat4, name: &str) -> Option<(String, String)> {
    let is_wild = |value: &f64| *value != 0.0 && !(1e-30..1e15).contains(&value.abs());
    let is_formless = !is_affine(matrix) && Perspective::of(matrix).is_none();
    if !matrix.is_finite() {
        let advice = tr!(
            "Look for a division by 0: an eye at its target, an up vector along the view, a rotation axis of 0, equal near and far planes, or a height of 0."
        );
        return Some((tr!("`{name}` holds NaN or infinity.", name = name), advice));
    }
    (matrix.row(3) == DVec4::ZERO || is_formless && matrix.to_cols_array().iter().any(is_wild)).then(|| {
        let advice = tr!("Compute it before it is passed, starting from the identity, as with glm::mat4(1.0f). And pass the matrix's first float.");
        (tr!("`{name}` is zeros or garbage, and not a transform.", name = name), advice)
    })
}

fn flattening(name: &str) -> (String, String) {
    let advice = tr!("Look for a scale of 0, or a size that an integer division has made 0.");
    (tr!("`{name}` flattens everything: its determinant is 0.", name = name), advice)
}
